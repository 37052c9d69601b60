import type { Command } from "commander";
import { backUp, restore } from "../storage/backup.ts";
import { nameOf } from "../storage/location.ts";
import {
  commandLineActor,
  type DataFlags,
  dataDirOption,
  existingDatabase,
  pathsOf,
  takeDatabaseUrl,
} from "./options.ts";

const loadPostgres = () => import("../storage/postgres-backup.ts");

export function addBackupCommands(program: Command): void {
  program
    .command("backup")
    .description("copy routes, tokens and history to a file, also while on air")
    .argument("<file>", "a file that does not exist yet")
    .addOption(dataDirOption())
    .action(async (file: string, flags: DataFlags) => {
      const location = existingDatabase(flags);
      if (typeof location === "string") backUp(location, file);
      else await (await loadPostgres()).backUpPostgres(location.url, file);
      console.log(`Backed up to ${file}. It holds the routes' passphrases, so only its owner can read it.`);
    });

  program
    .command("restore")
    .description("replace a stopped gateway's database with a backup, or fill an empty PostgreSQL")
    .argument("<file>", "a file that backup wrote")
    .addOption(dataDirOption())
    .action(async (file: string, flags: DataFlags) => {
      const paths = pathsOf(flags);
      const url = takeDatabaseUrl();
      if (url) {
        const { tokenNames, userNames } = await (await loadPostgres()).restoreToPostgres(
          url,
          paths,
          file,
          commandLineActor(),
        );
        console.log(`Restored ${file} to ${await nameOf({ url })}.`);
        console.log(
          `Revoke any token that was revoked after the backup. It has: ${tokenNames.join(", ") || "none"}.`,
        );
        return tellOfUsers(userNames);
      }
      const { kept, tokenNames, userNames } = await restore(paths, file, commandLineActor());
      console.log(`Restored ${file} to ${paths.database}.`);
      if (kept) console.log(`The database that it replaced is now ${kept}.`);
      console.log(
        `Tokens that were revoked in this data folder stay revoked. It now has: ${tokenNames.join(", ") || "none"}.`,
      );
      tellOfUsers(userNames);
    });
}

function tellOfUsers(names: string[]): void {
  if (names.length === 0) return;
  console.log(
    `These users have the roles, tags and passwords that they had at the backup: ${names.join(", ")}.`,
  );
}
