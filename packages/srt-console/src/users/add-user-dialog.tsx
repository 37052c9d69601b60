import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import { useState } from "react";
import { request } from "../api/request.ts";
import { type Rights, useMe } from "../me.ts";
import { RightsFields } from "../rights/rights-fields.tsx";
import { useSubmit } from "../ui/form.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { PasswordField } from "../ui/password-field.tsx";
import { atFields } from "../ui/place-errors.ts";

export function AddUserDialog({ onClose }: { onClose(): void }) {
  const [name, setName] = useInputState("");
  const [password, setPassword] = useInputState("");
  const [rights, setRights] = useState<Rights>({ role: "read", tags: useMe().tags });
  const submit = useSubmit(
    () => request("POST", "/users", { body: { user: { name, password, ...rights } } }).then(onClose),
    atFields("name", "password", "role", "tags"),
  );
  return (
    <FormDialog title="Add user" action="Save" submit={submit} onClose={onClose}>
      <TextInput
        label="Name"
        description="They sign in with it, and it cannot be changed."
        autoComplete="off"
        autoCapitalize="none"
        data-autofocus
        value={name}
        onChange={setName}
        error={submit.errors.name}
      />
      <PasswordField
        label="Password"
        description="They can change it once they have signed in."
        value={password}
        onChange={setPassword}
        error={submit.errors.password}
      />
      <RightsFields roleLabel="Role" value={rights} onChange={setRights} errors={submit.errors} />
    </FormDialog>
  );
}
