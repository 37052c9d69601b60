import { Command } from "commander";
import { VERSION } from "../version.ts";
import { addBackupCommands } from "./backup.ts";
import { addDoctorCommand } from "./doctor.ts";
import { addServeCommand } from "./serve.ts";
import { addTokenCommands } from "./token.ts";
import { addUnprotectCommand } from "./unprotect.ts";

export function createProgram(): Command {
  const program = new Command("patchbay-srt")
    .description("An SRT video gateway that an assistant operates over MCP.")
    .version(VERSION);
  addServeCommand(program);
  addTokenCommands(program);
  addUnprotectCommand(program);
  addBackupCommands(program);
  addDoctorCommand(program);
  return program;
}
