import { Button, Group, Text } from "@mantine/core";

interface Props {
  offset: number;
  size: number;
  total: number;
  onChange(offset: number): void;
}

/** Steps through a list that has its newest first. */
export function Pager({ offset, size, total, onChange }: Props) {
  const hasOlder = offset + size < total;
  if (offset === 0 && !hasOlder) return null;
  return (
    <Group gap="xs" mt="sm" justify="flex-end">
      <Text size="xs" c="dimmed">
        {offset + 1} to {Math.min(offset + size, total)} of {total}
      </Text>
      <Button variant="default" size="xs" disabled={offset === 0} onClick={() => onChange(offset - size)}>
        Newer
      </Button>
      <Button variant="default" size="xs" disabled={!hasOlder} onClick={() => onChange(offset + size)}>
        Older
      </Button>
    </Group>
  );
}
