import type { Command } from "commander";
import { type Brought, backUp, restore } from "../storage/backup.ts";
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
        const brought = await (await loadPostgres()).restoreToPostgres(url, paths, file, commandLineActor());
        console.log(`Restored ${file} to ${await nameOf({ url })}.`);
        return tellOfAccess(brought);
      }
      const { kept, ...brought } = await restore(paths, file, commandLineActor());
      console.log(`Restored ${file} to ${paths.database}.`);
      if (kept) console.log(`The database that it replaced is now ${kept}.`);
      tellOfAccess(brought);
    });
}

function tellOfAccess({ tokenNames, userNames, lockedOut }: Brought): void {
  console.log(
    `Tokens that were revoked in this data folder stay revoked. It now has: ${tokenNames.join(", ") || "none"}.`,
  );
  if (userNames.length > 0)
    console.log(`Its users, less the rights that this folder saw them lose, are: ${userNames.join(", ")}.`);
  if (lockedOut.length > 0)
    console.log(
      `These changed their password after the backup, and need a new one from "user passwd": ${lockedOut.join(", ")}.`,
    );
  console.log("Earlier playback links no longer work: get_connect_info gives new ones.");
}
