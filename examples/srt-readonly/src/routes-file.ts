import { scopesFor } from "@patchbay/srt-toolkit";
import { applyRoutesFile, readRoutesFile } from "@patchbay/srt-toolkit/files";
import type { ToolSource } from "@patchbay/tool-registry";

/** Puts the routes of a YAML or JSON file on air. None starts unless all are valid, and an error gives its line. */
export async function startRoutes(toolkit: ToolSource, file: string): Promise<void> {
  const caller = { id: "config", name: file, scopes: scopesFor("admin") };
  const { notes, routes } = await applyRoutesFile(await readRoutesFile(file), {
    call: (args) => toolkit.invoke("apply_routes", args, { caller }),
    variables: process.env,
    start: true,
  });
  for (const note of [...routes.flatMap((route) => route.notes ?? []), ...notes]) console.error(note);
}
