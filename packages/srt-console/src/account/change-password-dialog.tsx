import { useInputState } from "@mantine/hooks";
import { request } from "../api/request.ts";
import { useMe } from "../me.ts";
import { Refusal } from "../refusal.ts";
import { useSubmit } from "../ui/form.tsx";
import { FormDialog } from "../ui/form-dialog.tsx";
import { notify } from "../ui/notify.ts";
import { PasswordField } from "../ui/password-field.tsx";
import { atFields } from "../ui/place-errors.ts";

export function ChangePasswordDialog({ onClose }: { onClose(): void }) {
  const [current, setCurrent] = useInputState("");
  const [password, setPassword] = useInputState("");
  const [again, setAgain] = useInputState("");
  const submit = useSubmit(
    async () => {
      if (again !== password) throw new Refusal(422, { errors: { again: "differs from the new password" } });
      await request("PUT", "/me/password", { body: { current_password: current, password } });
      notify({ message: "Your password is changed." });
      onClose();
    },
    atFields("current_password", "password", "again"),
  );
  return (
    <FormDialog title="Change password" action="Save" submit={submit} onClose={onClose}>
      {/* It tells a password manager whose password this is. */}
      <input hidden readOnly autoComplete="username" value={useMe().name} />
      <PasswordField
        label="Current password"
        autoComplete="current-password"
        data-autofocus
        value={current}
        onChange={setCurrent}
        error={submit.errors.current_password}
      />
      <PasswordField
        label="New password"
        description="It signs you out everywhere else, walls and assistants included. Your tokens go on working."
        value={password}
        onChange={setPassword}
        error={submit.errors.password}
      />
      <PasswordField
        label="New password again"
        value={again}
        onChange={setAgain}
        error={submit.errors.again}
      />
    </FormDialog>
  );
}
