import { PasswordInput, type PasswordInputProps } from "@mantine/core";

/** Unless told otherwise it is a new password, so that a browser does not fill in the one that it has stored. */
export function PasswordField(props: PasswordInputProps) {
  return <PasswordInput autoComplete="new-password" aria-invalid={Boolean(props.error)} {...props} />;
}
