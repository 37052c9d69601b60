import { readFileSync } from "node:fs";
import { scopesFor } from "@patchbay/srt-toolkit";
import type { ToolSource } from "@patchbay/tool-registry";

/** Puts a file's routes on air, through the tools that check them. None starts unless all are valid. */
export async function startRoutes(toolkit: ToolSource, file: string): Promise<void> {
  const caller = { id: "config", name: file, scopes: scopesFor("admin") };
  async function call(tool: string, args: object, index: number): Promise<{ id: string }> {
    const outcome = await toolkit.invoke(tool, args, { caller });
    if (!outcome.ok) throw new Error(`${file}, route ${index + 1}: ${outcome.error.message}`);
    return (outcome.data as { data: { id: string } }).data;
  }

  const created = [];
  for (const [index, route] of readRoutes(file).entries()) {
    created.push(await call("create_route", { route }, index));
  }
  for (const [index, { id }] of created.entries()) await call("start_route", { route_id: id }, index);
}

function readRoutes(file: string): unknown[] {
  const text = readFileSync(file, "utf8");
  let routes: unknown;
  try {
    routes = JSON.parse(text);
  } catch {
    // The parser's own message quotes the file, which may hold a passphrase.
    throw new Error(`${file} is not valid JSON.`);
  }
  if (!Array.isArray(routes)) throw new Error(`${file} must hold a list of routes.`);
  return routes;
}
