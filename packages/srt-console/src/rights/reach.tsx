import { Group } from "@mantine/core";
import type { Rights } from "../me.ts";
import { TagList } from "../ui/tag-list.tsx";

/** Which routes a user or a token has. */
export function Reach({ tags }: Pick<Rights, "tags">) {
  if (!tags) return "All";
  if (tags.length === 0) return "None: the tags were deleted";
  return (
    <Group gap={4} miw={100}>
      <TagList tags={tags} />
    </Group>
  );
}
