import { Fieldset, SimpleGrid, TextInput } from "@mantine/core";
import { ActionButton } from "../ui/action-button.tsx";
import { ONCE, type WindowDraft } from "./schedule-draft.ts";

type Inputs = [field: keyof WindowDraft, label: string, placeholder: string][];

const SINGLE: Inputs = [
  ["start", "Start date and time", "YYYY-MM-DD 18:00"],
  ["stop", "Stop", "22:00, or a date and time"],
];
const REPEATING: Inputs = [
  ["start", "Start time", "18:00"],
  ["stop", "Stop time", "22:00"],
  ["days", "Days", "daily, mon-fri or sat,sun"],
  ["from", "First date", "Optional"],
  ["until", "Last date", "Optional"],
];

interface Props {
  legend: string;
  window: WindowDraft;
  errorAt(field: string): string | undefined;
  onChange(window: WindowDraft): void;
  onRemove(): Promise<void>;
}

export function WindowFields({ legend, window, errorAt, onChange, onRemove }: Props) {
  return (
    <Fieldset legend={legend} p="md" pt="xs" miw={0}>
      <SimpleGrid cols={{ base: 1, sm: 3 }} verticalSpacing="sm">
        {(window.days === ONCE ? SINGLE : REPEATING).map(([field, label, placeholder]) => (
          <TextInput
            key={field}
            label={label}
            placeholder={placeholder}
            autoComplete="off"
            value={window[field]}
            error={errorAt(field)}
            onChange={(event) => onChange({ ...window, [field]: event.target.value })}
          />
        ))}
        <ActionButton ml="auto" mt="auto" action={onRemove}>
          Remove
        </ActionButton>
      </SimpleGrid>
    </Fieldset>
  );
}
