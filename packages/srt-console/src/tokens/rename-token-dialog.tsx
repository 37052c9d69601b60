import { TextInput } from "@mantine/core";
import { useInputState } from "@mantine/hooks";
import type { Token } from "@patchbay/tokens";
import { request } from "../api/request.ts";
import { Dialog } from "../ui/dialog.tsx";
import { DialogButtons } from "../ui/dialog-buttons.tsx";
import { Form, useSubmit } from "../ui/form.tsx";

export function RenameTokenDialog({ token, onClose }: { token: Token; onClose(): void }) {
  const [name, setName] = useInputState(token.name);
  const submit = useSubmit(
    () => request("PUT", `/tokens/${token.id}`, { body: { token: { name } } }).then(onClose),
    (field) => (field === "name" ? field : undefined),
  );
  return (
    <Dialog title="Rename token" onClose={onClose}>
      <Form submit={submit}>
        <TextInput
          label="Name"
          description="Its secret, scope and expiry stay as they are."
          data-autofocus
          value={name}
          onChange={setName}
          error={submit.errors.name}
        />
        <DialogButtons action="Save" onCancel={onClose} />
      </Form>
    </Dialog>
  );
}
