import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { Token } from "@patchbay/tokens";
import { request } from "../api/request.ts";
import { useSubmit } from "../ui/form.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { atFields } from "../ui/place-errors.ts";

export function RenameTokenDialog({ token, onClose }: { token: Token; onClose(): void }) {
  const [name, setName] = useInputState(token.name);
  const submit = useSubmit(
    () => request("PUT", `/tokens/${token.id}`, { body: { token: { name } } }).then(onClose),
    atFields("name"),
  );
  return (
    <FormDialog title="Rename token" action="Save" submit={submit} onClose={onClose}>
      <TextInput
        label="Name"
        description="Its secret, scope and expiry stay as they are."
        data-autofocus
        value={name}
        onChange={setName}
        error={submit.errors.name}
      />
    </FormDialog>
  );
}
