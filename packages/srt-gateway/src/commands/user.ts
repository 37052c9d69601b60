import { existsSync } from "node:fs";
import { writeAudit } from "@patchbay/srt-toolkit";
import { createSecret } from "@patchbay/tokens";
import { type Command, Option } from "commander";
import { assertStored, manageUsers } from "../people/manage-users.ts";
import { parseRole } from "../people/rights.ts";
import { ROLES, type User } from "../people/user.ts";
import { nameKey } from "../people/users.ts";
import { prepareDataFolder } from "../storage/data-folder.ts";
import { type Location, nameOf } from "../storage/location.ts";
import { withStorage } from "../storage/storage.ts";
import { routesText, tableText, tagsOption, timeText } from "./listing.ts";
import {
  commandLineActor,
  type DataFlags,
  dataDirOption,
  existingDatabase,
  locationOf,
  pathsOf,
} from "./options.ts";
import { readNewPassword } from "./password-input.ts";

interface UserFlags extends DataFlags {
  role?: string;
  tags?: string[];
  allRoutes?: boolean;
  generate?: boolean;
}

type Manager = ReturnType<typeof manageUsers>;

export function addUserCommands(program: Command): void {
  const user = program.command("user").description("manage the people who sign in, also while on air");
  const command = (name: string, description: string) =>
    user.command(name).description(description).addOption(dataDirOption());
  const onUser = (name: string, description: string) =>
    command(name, description).argument("<name>", "the name that they sign in with");
  const takingPassword = (one: Command) =>
    one
      .option("--generate", "make up a password, and print it once")
      .addOption(new Option("--password [password]").hideHelp())
      .on("option:password", () =>
        one.error(
          "error: Other programs can read a command line, so a password is asked for, or read from standard input.",
        ),
      );

  takingPassword(onUser("add", "add a user; the password is asked for, or read from standard input"))
    .option("--role <role>", ROLES.join(", "), "read")
    .addOption(tagsOption())
    .action(add);
  command("list", "list the users").action(list);
  onUser("change", "change a user's role or tags, and with them what their tokens may do")
    .option("--role <role>", ROLES.join(", "))
    .addOption(tagsOption())
    .addOption(new Option("--all-routes", "lift the limit to tags").conflicts("tags"))
    .action(change);
  takingPassword(onUser("passwd", "set a user's password, and end their logins and tokens")).action(passwd);
  onUser("remove", "remove a user, with their logins and tokens").action(remove);
}

/** Whoever can open the database has every right already. */
function managing<T>(location: Location, use: (manager: Manager) => Promise<T>): Promise<T> {
  const who = { actor: commandLineActor(), rights: { role: "admin", tags: null } } as const;
  return withStorage(location, ({ db, users, tokens }) =>
    use(manageUsers({ ...who, users, tokens, audit: (entry) => writeAudit(db, entry) })),
  );
}

function withUser(name: string, flags: DataFlags, use: (manager: Manager, user: User) => Promise<void>) {
  return managing(existingDatabase(flags), async (manager) => {
    // The last, in case the first admin has since been given the same name.
    const user = (await manager.list()).findLast(
      (one) => nameKey(one.name) === nameKey(name) || one.id === name.trim(),
    );
    if (!user)
      throw new Error(`There is no user named ${JSON.stringify(name)}. "user list" shows the names.`);
    assertStored(user);
    await use(manager, user);
  });
}

const rightsText = ({ role, tags }: User) => `role ${role}, ${routesText(tags)}`;
const revokedText = (names: string[]) =>
  names.length > 0 ? `\nRevoked their tokens: ${names.join(", ")}.` : "";
const newPassword = async ({ generate }: UserFlags) => (generate ? createSecret() : readNewPassword());

/** A generated password is all that goes to stdout, so that `$(...)` takes it alone. */
function report(text: string, password: string, { generate }: UserFlags): void {
  if (generate) console.error(`${text}\nThe password is shown only now.`);
  console.log(generate ? password : text);
}

async function add(name: string, flags: UserFlags): Promise<void> {
  const role = parseRole(flags.role, "role");
  const location = locationOf(flags);
  const password = await newPassword(flags);
  if (typeof location === "string") prepareDataFolder(pathsOf(flags));
  const user = await managing(location, (manager) => manager.add({ name, password, role, tags: flags.tags }));
  report(`Added user "${user.name}" (${rightsText(user)}) in ${await nameOf(location)}.`, password, flags);
}

async function list(flags: DataFlags): Promise<void> {
  const location = locationOf(flags);
  if (typeof location === "string" && !existsSync(location))
    return console.log(`There are no users in ${location}.`);
  const rows = (await managing(location, (manager) => manager.list())).map((user) => [
    user.name,
    user.role,
    routesText(user.tags),
    user.first_admin ? "the first admin" : timeText(user.inserted_at),
  ]);
  console.log(tableText(["Name", "Role", "Sees", "Added"], rows));
}

function change(name: string, flags: UserFlags): Promise<void> {
  const { role, tags = flags.allRoutes ? null : undefined } = flags;
  if (role === undefined && tags === undefined)
    throw new Error("Say what to change: --role, --tags or --all-routes.");
  return withUser(name, flags, async (manager, stored) => {
    const { user } = await manager.change(stored, { role, tags });
    console.log(`User "${user.name}" now has ${rightsText(user)}.`);
  });
}

function passwd(name: string, flags: UserFlags): Promise<void> {
  return withUser(name, flags, async (manager, user) => {
    const password = await newPassword(flags);
    const { revoked } = await manager.change(user, { password });
    report(
      `Changed the password of "${user.name}", and ended their logins.${revokedText(revoked)}`,
      password,
      flags,
    );
  });
}

function remove(name: string, flags: DataFlags): Promise<void> {
  return withUser(name, flags, async (manager, user) => {
    const revoked = await manager.remove(user);
    console.log(`Removed user "${user.name}".${revokedText(revoked)}`);
  });
}
