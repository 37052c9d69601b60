import { Checkbox, Stack } from "@mantine/core";
import { PasswordField } from "../ui/password-field.tsx";
import { REDACTED } from "./endpoint-draft.ts";

interface Props {
  label: string;
  description?: string;
  error: string | undefined;
  isStored: boolean | undefined;
  value: string;
  onChange(value: string): void;
}

/** Emptying the input keeps a stored passphrase: only the checkbox turns encryption off. */
export function PassphraseInput({ isStored, value, onChange, description, ...props }: Props) {
  const untouched = isStored ? REDACTED : "";
  const isRemoved = value === "" && untouched !== "";
  return (
    <Stack gap={6}>
      <PasswordField
        {...props}
        description={isStored ? undefined : description}
        placeholder={value === REDACTED ? "Set. Type to replace it." : undefined}
        disabled={isRemoved}
        value={value === untouched ? "" : value}
        onChange={({ target }) => onChange(target.value || untouched)}
      />
      {isStored && (
        <Checkbox
          size="xs"
          label="Turn encryption off"
          checked={isRemoved}
          onChange={({ target }) => onChange(target.checked ? "" : REDACTED)}
        />
      )}
    </Stack>
  );
}
