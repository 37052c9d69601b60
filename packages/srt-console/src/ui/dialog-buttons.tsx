import { Button, Group } from "@mantine/core";

export function DialogButtons({ action, onCancel }: { action: string; onCancel(): void }) {
  return (
    <Group justify="flex-end" gap="xs">
      <Button variant="default" onClick={onCancel}>
        Cancel
      </Button>
      <Button type="submit">{action}</Button>
    </Group>
  );
}
