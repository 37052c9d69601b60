import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { withStorage } from "../storage/storage.ts";
import { type DataFlags, dataDirOption, existingDatabase } from "./options.ts";

export function addExportCommand(program: Command): void {
  program
    .command("export")
    .description("write the routes as YAML, with references in place of secrets")
    .argument("[file]", "where to write it (default: standard output)")
    .option("--tag <tag>", "only the routes with this tag")
    .addOption(dataDirOption())
    .action(async (file: string | undefined, flags: DataFlags & { tag?: string }) => {
      const { exportStoredRoutes } = await import("@patchbay/srt-toolkit/files");
      const text = await withStorage(existingDatabase(flags), ({ db }) => exportStoredRoutes(db, flags));
      if (file && file !== "-") await writeFile(file, text);
      else process.stdout.write(text);
    });
}
