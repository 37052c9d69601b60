import { existsSync } from "node:fs";
import { writeAudit } from "@patchbay/srt-toolkit";
import { CLIENTS } from "@patchbay/tool-registry-mcp/client-config";
import { type Command, InvalidArgumentError } from "commander";
import { configFor, whereItGoes } from "../client-config.ts";
import { DEFAULT_HOST, DEFAULT_PORT } from "../http/urls.ts";
import { tokenAudit } from "../people/audit.ts";
import type { OwnedToken } from "../people/gateway-tokens.ts";
import { ROLES } from "../people/user.ts";
import { lastUrl, prepareDataFolder } from "../storage/data-folder.ts";
import { nameOf } from "../storage/location.ts";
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

interface CreateFlags extends DataFlags {
  scope?: string;
  expires?: string;
  tags?: string[];
  client?: string;
  url?: string;
}

export function addTokenCommands(program: Command): void {
  const token = program.command("token").description("manage the tokens of MCP clients, also while on air");
  token
    .command("create")
    .description("create a token, and print its secret once")
    .argument("<name>", "who or what uses it, as the audit log will say")
    .option("--scope <scope>", `${ROLES.join(", ")} (default: admin)`)
    .option("--expires <when>", "a lifetime such as 30d, or a date (default: never)")
    .addOption(tagsOption())
    .option("--client <client>", `print a config for: ${CLIENTS.join(", ")}`)
    .option("--url <url>", "the gateway's URL in that config (default: where it last ran)", parseUrl)
    .addOption(dataDirOption())
    .action(create);
  token.command("list").description("list the tokens").addOption(dataDirOption()).action(list);
  token
    .command("revoke")
    .description("delete a token, and close its open streams")
    .argument("<name>", "the token's name or id")
    .addOption(dataDirOption())
    .action(revoke);
}

async function create(name: string, flags: CreateFlags): Promise<void> {
  const paths = pathsOf(flags);
  const url = flags.url ?? lastUrl(paths) ?? `http://${DEFAULT_HOST}:${process.env.PORT || DEFAULT_PORT}`;
  const configWith = (secret?: string) =>
    flags.client === undefined ? undefined : configFor(flags.client, url, secret);
  // A mistyped client must fail before there is a token whose secret nobody would see.
  configWith();

  const location = locationOf(flags);
  if (typeof location === "string") prepareDataFolder(paths);
  const token = await withStorage(location, async ({ db, tokens }) => {
    const token = await tokens.create({ name, scope: flags.scope, expires: flags.expires, tags: flags.tags });
    await writeAudit(db, tokenAudit(commandLineActor(), { action: "create", token }));
    return token;
  });
  // On stderr, so that `$(patchbay-srt token create NAME)` is the secret or the config alone.
  console.error(
    `Created token "${token.name}" (scope ${token.scope}, ${token.tags ? `${routesText(token.tags)}, ` : ""}expires ${timeText(token.expires_at)}) in ${await nameOf(location)}.`,
  );
  console.error("Its secret is shown only now.");
  const config = configWith(token.token);
  if (config) console.error(`\n${whereItGoes(config)}\n`);
  console.log(config?.text ?? token.token);
}

async function list(flags: DataFlags): Promise<void> {
  const location = locationOf(flags);
  const isMissing = typeof location === "string" && !existsSync(location);
  const all = isMissing ? [] : await withStorage(location, ({ tokens }) => tokens.list());
  if (all.length === 0) return console.log(`There are no tokens in ${await nameOf(location)}.`);
  console.log(
    tableText(["Name", "Scope", "Created", "Expires", "Last used", "Sees", "Owner"], all.map(rowOf)),
  );
}

async function revoke(nameOrId: string, flags: DataFlags): Promise<void> {
  await withStorage(existingDatabase(flags), async ({ db, tokens }) => {
    const named = (await tokens.list()).filter(({ name }) => name === nameOrId.trim());
    if (named.length > 1) {
      const ids = named.map((one) => `${one.id} (${ownerText(one) || "no owner"})`);
      throw new Error(`${named.length} tokens have that name. Give the id: ${ids.join(", ")}.`);
    }
    const token = await tokens.revoke(named[0]?.id ?? nameOrId.trim());
    if (!token) throw new Error(`There is no token named "${nameOrId}". "token list" shows the names.`);
    await writeAudit(db, tokenAudit(commandLineActor(), { action: "revoke", token }));
    console.log(`Revoked token "${token.name}".`);
  });
}

const ownerText = ({ owner_name, client }: OwnedToken) =>
  (owner_name ?? "") + (client ? `, through ${client}` : "");

function rowOf(token: OwnedToken): string[] {
  const { name, scope, inserted_at, expires_at, last_used_at, tags } = token;
  const hasExpired = expires_at !== null && Date.parse(expires_at) <= Date.now();
  return [
    name,
    scope,
    timeText(inserted_at),
    hasExpired ? "expired" : timeText(expires_at),
    timeText(last_used_at),
    routesText(tags),
    ownerText(token),
  ];
}

function parseUrl(text: string): string {
  if (!/^\s*https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw new InvalidArgumentError("Give a URL such as https://gateway.example.com.");
  }
  const { origin, pathname } = new URL(text);
  return origin + pathname.replace(/(\/mcp)?\/?$/, "");
}
