import { Command } from "commander";
import { VERSION } from "../version.ts";

const COMMANDS = {
  serve: async () => (await import("./serve.ts")).addServeCommand,
  reload: async () => (await import("./reload.ts")).addReloadCommand,
  export: async () => (await import("./export.ts")).addExportCommand,
  apply: async () => (await import("./apply.ts")).addApplyCommand,
  token: async () => (await import("./token.ts")).addTokenCommands,
  user: async () => (await import("./user.ts")).addUserCommands,
  unprotect: async () => (await import("./unprotect.ts")).addUnprotectCommand,
  backup: async () => (await import("./backup.ts")).addBackupCommands,
  doctor: async () => (await import("./doctor.ts")).addDoctorCommand,
};

/** Given a command's name, it loads no other: `serve` stays in memory for good, and must stay small. */
export async function createProgram(name?: string): Promise<Command> {
  const program = new Command("patchbay-srt")
    .description("An SRT video gateway that an assistant operates over MCP.")
    .version(VERSION);
  const named = Object.entries(COMMANDS).find(([command]) => command === name);
  for (const load of named ? [named[1]] : Object.values(COMMANDS)) (await load())(program);
  return program;
}
