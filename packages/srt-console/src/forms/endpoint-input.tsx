import { Checkbox, NativeSelect, TagsInput, TextInput } from "@mantine/core";
import type { EndpointFieldsProps } from "./endpoint-fields.tsx";
import type { InputName, InputText } from "./endpoint-inputs.ts";
import classes from "./fields.module.css";
import { PassphraseInput } from "./passphrase-input.tsx";

const KEY_LENGTHS = [
  { value: "", label: "Automatic" },
  { value: "16", label: "AES-128" },
  { value: "24", label: "AES-192" },
  { value: "32", label: "AES-256" },
];

interface Props extends EndpointFieldsProps {
  name: InputName;
  text: InputText;
}

/** The control that suits one field of an endpoint. */
export function EndpointInput({
  name,
  text: { numeric, wide, ...text },
  draft,
  onChange,
  errorAt,
  hasPassphrase,
}: Props) {
  const value = draft[name];
  const set = (next: typeof value) => onChange({ ...draft, [name]: next });
  const shared = { ...text, error: errorAt(name) };

  if (typeof value === "boolean") {
    return (
      <Checkbox
        {...shared}
        className={classes.row}
        checked={value}
        onChange={(event) => set(event.target.checked)}
      />
    );
  }
  if (Array.isArray(value)) {
    // Whoever types an address here means it to count.
    const setList = (list: string[]) =>
      onChange({ ...draft, [name]: list, limit_access: draft.limit_access || list.length > value.length });
    return (
      <TagsInput
        {...shared}
        className={classes.row}
        splitChars={[",", " "]}
        value={value}
        onChange={setList}
      />
    );
  }
  if (name === "passphrase") {
    return <PassphraseInput {...shared} isStored={hasPassphrase} value={value} onChange={set} />;
  }
  const bound = {
    ...shared,
    value,
    onChange: (event: { target: { value: string } }) => set(event.target.value),
  };
  if (name === "pbkeylen") return <NativeSelect {...bound} data={KEY_LENGTHS} />;
  return (
    <TextInput
      {...bound}
      className={wide ? classes.wide : undefined}
      inputMode={numeric ? "numeric" : undefined}
      autoComplete="off"
      autoCapitalize="none"
      spellCheck={false}
    />
  );
}
