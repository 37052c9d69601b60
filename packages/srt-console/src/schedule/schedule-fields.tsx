import { Button, Group, Text, TextInput } from "@mantine/core";
import { Plus } from "lucide-react";
import { useId, useRef } from "react";
import { confirm } from "../ui/confirm.tsx";
import { Section } from "../ui/section.tsx";
import { newWindow, ONCE, type ScheduleDraft, type WindowDraft } from "./schedule-draft.ts";
import { WindowFields } from "./window-fields.tsx";

interface Props<Draft> {
  draft: Draft;
  onChange(draft: NoInfer<Draft>): void;
  errors: Record<string, string>;
  /** Errors go by position, which a removal shifts. */
  onRemoved(): void;
}

const KINDS = { "Add a single window": ONCE, "Add a repeating window": "daily" };
const ZONES = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];

export function ScheduleFields<Draft extends { schedule: ScheduleDraft }>(props: Props<Draft>) {
  const { draft, onChange, errors, onRemoved } = props;
  const zones = useId();
  const lastZone = useRef("");
  const { time_zone, windows } = draft.schedule || { time_zone: lastZone.current, windows: [] };
  function change(to: WindowDraft[], zone = time_zone) {
    lastZone.current = zone;
    onChange({ ...draft, schedule: to.length > 0 ? { time_zone: zone, windows: to } : "" });
  }
  async function remove(window: WindowDraft) {
    if (window.start || window.stop)
      await confirm({
        title: "Remove this window?",
        question: "Its times are taken out of the schedule.",
        action: "Remove",
      });
    change(windows.filter((one) => one !== window));
    onRemoved();
  }

  return (
    <Section title="Schedule">
      <Text size="sm" c="dimmed">
        The route starts when a window opens, and stops when it closes. A start or stop by hand holds until
        the next of these. Saving stops nothing.
      </Text>
      {windows.length > 0 && (
        <>
          <TextInput
            label="Time zone"
            description={`The zone that the times are in. This browser's is ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`}
            maw={420}
            list={zones}
            autoComplete="off"
            value={time_zone}
            error={errors["schedule.time_zone"]}
            onChange={(event) => change(windows, event.target.value)}
          />
          <datalist id={zones}>
            {ZONES.map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
        </>
      )}
      {windows.map((window, index) => (
        <WindowFields
          // biome-ignore lint/suspicious/noArrayIndexKey: a window's inputs hold no state of their own.
          key={index}
          legend={`Window ${index + 1}`}
          window={window}
          errorAt={(field) => errors[`schedule.windows.${index}.${field}`]}
          onChange={(edited) => change(windows.map((one) => (one === window ? edited : one)))}
          onRemove={() => remove(window)}
        />
      ))}
      <Group gap="xs">
        {Object.entries(KINDS).map(([label, days]) => (
          <Button
            key={label}
            variant="default"
            leftSection={<Plus size={16} />}
            onClick={() => change([...windows, newWindow(days)])}
          >
            {label}
          </Button>
        ))}
      </Group>
    </Section>
  );
}
