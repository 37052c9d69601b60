import { Group, NativeSelect, TextInput } from "@mantine/core";
import { Search } from "lucide-react";
import type { ChangeEvent } from "react";
import type { View } from "./use-view.ts";

const ORDERS = [
  { value: "", label: "Worst first" },
  { value: "name", label: "By name" },
];
const LAYOUTS = [
  { value: "", label: "Pictures" },
  { value: "compact", label: "Compact" },
];

interface Props {
  view: View;
  tags: string[];
  onChange(changes: Partial<View>): void;
}

export function ViewControls({ view, tags, onChange }: Props) {
  const bind = (choice: keyof View) => ({
    value: view[choice],
    rightSectionWidth: 24,
    onChange: (event: ChangeEvent<{ value: string }>) => onChange({ [choice]: event.target.value }),
  });
  // A bookmark may name a tag that no route has now.
  const tagChoices = [...new Set(["", ...tags, view.tag])].map((tag) => ({
    value: tag,
    label: tag || "All tags",
  }));
  return (
    <Group gap="xs" flex="0 1 660px">
      <TextInput
        type="search"
        aria-label="Filter by name"
        placeholder="Filter by name"
        leftSection={<Search size={16} />}
        flex="3 1 240px"
        {...bind("name")}
      />
      <Group gap="xs" flex="1 1 390px" grow wrap="nowrap" miw={0}>
        <NativeSelect aria-label="Filter by tag" data={tagChoices} {...bind("tag")} />
        <NativeSelect aria-label="Order" data={ORDERS} {...bind("order")} />
        <NativeSelect aria-label="Layout" data={LAYOUTS} {...bind("layout")} />
      </Group>
    </Group>
  );
}
