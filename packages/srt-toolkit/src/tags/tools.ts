import type { Tool } from "@patchbay/tool-registry";
import type { Services } from "../services.ts";
import { defineSrtTool } from "../tools/define-srt-tool.ts";
import { found } from "../tools/errors.ts";
import { Id, Label, nullable, record } from "../tools/fields.ts";
import { tidyArgument, without } from "../tools/raw-input.ts";
import { ensureTag, renameTag } from "./tags.ts";

const TagInput = record({ name: nullable(Label, "Required, unique.") });
const prepare = tidyArgument("tag", (tag) => without(tag, ["id", "inserted_at", "updated_at"]));

export function tagTools({ db }: Services): Tool[] {
  return [
    defineSrtTool({
      name: "list_tags",
      toolset: "tags",
      description: "List the tags that routes can carry, by name.",
      access: "read",
      input: {},
      handler: async () => ({ data: await db.selectFrom("tags").selectAll().orderBy("name").execute() }),
    }),
    defineSrtTool({
      name: "create_tag",
      toolset: "tags",
      description: "Create a tag, or return the one of that name. A route's tags field attaches it.",
      access: "admin",
      effects: { idempotent: true },
      input: { tag: TagInput },
      prepare,
      handler: async ({ tag }) => ({
        data: await db.transaction().execute((trx) => ensureTag(trx, tag.name)),
      }),
    }),
    defineSrtTool({
      name: "update_tag",
      toolset: "tags",
      description: "Rename a tag, on every route that carries it.",
      access: "admin",
      effects: { destructive: true, idempotent: true },
      input: { tag_id: Id, tag: TagInput },
      prepare,
      async handler({ tag_id, tag }) {
        return { data: await db.transaction().execute((trx) => renameTag(trx, tag_id, tag.name)) };
      },
    }),
    defineSrtTool({
      name: "delete_tag",
      toolset: "tags",
      description: "Delete a tag, taking it off every route.",
      access: "admin",
      effects: { destructive: true, idempotent: true },
      input: { tag_id: Id },
      async handler({ tag_id }) {
        found(await db.deleteFrom("tags").where("id", "=", tag_id).returning("id").executeTakeFirst());
        return { data: { deleted: true, tag_id } };
      },
    }),
  ];
}
