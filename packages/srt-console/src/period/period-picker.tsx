import { Button, Group, Popover, SegmentedControl, Stack, TextInput } from "@mantine/core";
import { useDisclosure, useInputState } from "@mantine/hooks";
import { CalendarClock } from "lucide-react";
import { useState } from "react";
import { Notice } from "../ui/notice.tsx";
import { describeSpan, isSpan, type Period, PRESETS, type Preset, type Span } from "./period.ts";
import type { PeriodChoice } from "./use-period.ts";

export function PeriodPicker({ period, presets, isUnreadable, choose }: PeriodChoice) {
  const [isOpen, { toggle, close }] = useDisclosure();
  return (
    <Group gap="xs" maw="100%">
      {isUnreadable && <Notice tone="warning">The period in the address could not be read.</Notice>}
      <SegmentedControl
        aria-label="Period"
        size="xs"
        styles={{ label: { paddingInline: 10 } }}
        data={presets.map((value) => ({ value, label: PRESETS[value].label }))}
        value={isSpan(period) ? "" : period}
        onChange={(value) => choose(value as Preset)}
      />
      <Popover
        opened={isOpen}
        onDismiss={close}
        position="bottom-end"
        trapFocus
        returnFocus
        withinPortal={false}
        shadow="md"
      >
        <Popover.Target>
          <Button
            variant={isSpan(period) ? "light" : "default"}
            size="xs"
            leftSection={<CalendarClock size={14} />}
            h="auto"
            py={8}
            styles={{ label: { whiteSpace: "normal" } }}
            onClick={toggle}
          >
            {isSpan(period) ? describeSpan(period) : "Choose times"}
          </Button>
        </Popover.Target>
        <Popover.Dropdown>
          <Times
            period={period}
            onChoose={(span) => {
              choose(span);
              close();
            }}
          />
        </Popover.Dropdown>
      </Popover>
    </Group>
  );
}

/** The local time, to the minute, as the input holds it. */
const asInput = (time: number) =>
  new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

function Times({ period, onChoose }: { period: Period; onChoose(span: Span): void }) {
  const last = (preset: Preset) => ({ from: Date.now() - PRESETS[preset].ms, to: Date.now() });
  const shown = isSpan(period) ? period : last(period === "all" ? "24h" : period);
  const [from, setFrom] = useInputState(asInput(shown.from));
  const [to, setTo] = useInputState(asInput(shown.to));
  const [isRefused, setRefused] = useState(false);
  return (
    <form
      noValidate
      onSubmit={(event) => {
        event.preventDefault();
        const span = { from: Date.parse(from), to: Date.parse(to) };
        if (span.from < span.to) onChoose(span);
        else setRefused(true);
      }}
    >
      <Stack gap="xs" w={250}>
        <TextInput type="datetime-local" label="From" value={from} onChange={setFrom} />
        <TextInput
          type="datetime-local"
          label="To"
          value={to}
          onChange={setTo}
          error={isRefused && "Give both times, the earlier one first."}
        />
        <Button type="submit">Show</Button>
      </Stack>
    </form>
  );
}
