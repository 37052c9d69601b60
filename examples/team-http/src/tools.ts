import { defineTool, ToolError } from "@patchbay/tool-registry";
import { Type } from "@sinclair/typebox";
import { db } from "./database.ts";

const PAGE_SIZE = 50;

const listNotes = defineTool({
  name: "list_notes",
  description: `Read the team's notes, newest first, ${PAGE_SIZE} at a time.`,
  inputJsonSchema: Type.Object({
    before: Type.Optional(Type.Integer({ description: "Only notes with a lower id." })),
  }),
  scopes: ["read"],
  hints: { mcp: { annotations: { readOnly: true } } },
  async handler({ before = Number.MAX_SAFE_INTEGER }) {
    const older = db.selectFrom("notes").selectAll().where("id", "<", before);
    return { data: { notes: await older.orderBy("id", "desc").limit(PAGE_SIZE).execute() } };
  },
});

const addNote = defineTool({
  name: "add_note",
  description: "Leave a note for the team, under your name.",
  inputJsonSchema: Type.Object({ text: Type.String({ minLength: 1, maxLength: 2000 }) }),
  scopes: ["write"],
  capabilities: { writesFs: true },
  hints: { mcp: { annotations: { destructive: false } } },
  async handler({ text }, { caller }) {
    const note = { author: caller?.name ?? "unknown", text };
    return { data: await db.insertInto("notes").values(note).returningAll().executeTakeFirstOrThrow() };
  },
});

const deleteNote = defineTool({
  name: "delete_note",
  description: "Delete a note, whoever wrote it.",
  inputJsonSchema: Type.Object({ id: Type.Integer() }),
  scopes: ["admin"],
  capabilities: { writesFs: true },
  hints: { mcp: { annotations: { destructive: true } } },
  async handler({ id }) {
    const note = await db.deleteFrom("notes").where("id", "=", id).returningAll().executeTakeFirst();
    if (!note) throw new ToolError(`There is no note ${id}.`);
    return { data: note };
  },
});

export const tools = [listNotes, addNote, deleteNote];
