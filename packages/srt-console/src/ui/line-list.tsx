import { List } from "@mantine/core";

const MOST_SHOWN = 8;

/** A few sentences, and how many more there are. */
export function LineList({ lines }: { lines: string[] }) {
  const more = lines.length - MOST_SHOWN;
  if (lines.length === 0) return null;
  return (
    <List size="sm" mt="xs" spacing={4} style={{ overflowWrap: "anywhere" }}>
      {lines.slice(0, MOST_SHOWN).map((line, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: sentences may repeat, and have no state.
        <List.Item key={index}>{line}</List.Item>
      ))}
      {more > 0 && <List.Item>And {more} more.</List.Item>}
    </List>
  );
}
