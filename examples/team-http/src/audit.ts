import type { Caller, Middleware } from "@patchbay/tool-registry";
import { db } from "./database.ts";

export function recordAudit(actor: string, action: string, outcome = "ok") {
  const entry = { at: new Date().toISOString(), actor, action, outcome };
  return db.insertInto("audit").values(entry).returning("id").executeTakeFirstOrThrow();
}

export function latestAudit() {
  return db.selectFrom("audit").selectAll().orderBy("id", "desc").limit(100).execute();
}

/** Records a call before it runs, so that nothing happens unrecorded. Arguments may hold secrets, and are left out. */
export const auditCalls: Middleware = async ({ tool, context }, next) => {
  const { id } = await recordAudit(context.caller?.name ?? "unknown", tool.name, "started");
  const result = await next();
  const outcome = result.ok ? "ok" : result.error.code;
  await db.updateTable("audit").set({ outcome }).where("id", "=", id).execute();
  return result;
};

/** Records a call to a tool that is unknown, or outside the token's scopes. The caller chose the name, so it is cut short. */
export function auditRefusal({ name, caller }: { name: string; caller?: Caller }) {
  return recordAudit(caller?.name ?? "unknown", name.slice(0, 100), "refused");
}
