import { useInputState } from "@mantine/hooks";
import type { User } from "../me.ts";
import { assertFilled } from "../refusal.ts";
import { useSubmit } from "../ui/form.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { notify } from "../ui/notify.ts";
import { PasswordField } from "../ui/password-field.tsx";
import { atFields } from "../ui/place-errors.ts";
import { updateUser } from "./users.ts";

export function SetPasswordDialog({ user, onClose }: { user: User; onClose(): void }) {
  const [password, setPassword] = useInputState("");
  const submit = useSubmit(async () => {
    assertFilled("password", password);
    await updateUser(user, { user: { password } });
    notify({ message: `${user.name} has a new password.` });
    onClose();
  }, atFields("password"));
  return (
    <FormDialog title={`Set a password for ${user.name}`} action="Save" submit={submit} onClose={onClose}>
      <PasswordField
        label="New password"
        description="It signs them out everywhere, and ends their tokens and their assistants' grants."
        data-autofocus
        value={password}
        onChange={setPassword}
        error={submit.errors.password}
      />
    </FormDialog>
  );
}
