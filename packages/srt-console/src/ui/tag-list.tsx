import { Badge } from "@mantine/core";

export function TagList({ tags }: { tags: string[] }) {
  return tags.map((tag) => (
    <Badge key={tag} variant="default" radius="sm" tt="none" fw={500} c="dimmed" px={6}>
      {tag}
    </Badge>
  ));
}
