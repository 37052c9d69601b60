import { fileURLToPath } from "node:url";
import { isLoopback } from "@patchbay/http-guard";
import { CLIENTS } from "@patchbay/tool-registry-mcp/client-config";
import { shellWord } from "@patchbay/wording";
import { configFor, whereItGoes } from "../client-config.ts";
import type { Demo } from "../demo/demo.ts";
import type { GatewayOptions } from "../gateway-options.ts";
import { DEFAULT_HOST, mcpUrl } from "../http/urls.ts";
import { dataPaths } from "../storage/data-folder.ts";
import { VERSION } from "../version.ts";
import type { ControlPlane } from "./start.ts";

export function runningText(gateway: ControlPlane, options: GatewayOptions): string {
  const { url, paths, username } = gateway;
  const { mediaBind = DEFAULT_HOST } = options;
  const reach = isLoopback(mediaBind)
    ? ", for this machine only (--media-bind 0.0.0.0 opens them to encoders)"
    : "";
  const signedWith = options.webhookSecret
    ? "PATCHBAY_WEBHOOK_SECRET"
    : `the secret in ${paths.webhookSecret}`;
  const lines = [
    `Patchbay ${VERSION} is running.`,
    "",
    `  Console  ${url}`,
    `  MCP      ${mcpUrl(url)}`,
    `  REST     ${url}/api`,
    `  Metrics  ${url}/metrics`,
    `  Login    ${username}, ${passwordText(gateway, options)}`,
    `  Media    listeners bind ${mediaBind}${reach}`,
    `  Data     ${gateway.databaseName}`,
  ];
  if (gateway.signInUrl) lines.push(`  Sign-in  paste ${mcpUrl(gateway.signInUrl)} into an assistant`);
  if (gateway.node)
    lines.push(`  Node     ${gateway.node.name}, which the other nodes call at ${gateway.node.url}`);
  if (options.webhookUrl) lines.push(`  Alerts   go to the webhook, signed with ${signedWith}`);
  return lines.join("\n");
}

function passwordText({ newPassword, paths }: ControlPlane, { password }: GatewayOptions): string {
  if (password) return "with the password in API_AUTH_PASSWORD";
  // Anything but a terminal may be a log.
  if (newPassword && process.stdout.isTTY)
    return `with the new password ${newPassword} (kept in ${paths.password})`;
  return `with the password in ${paths.password}`;
}

export async function nextStepsText(gateway: ControlPlane, isInstalled: boolean): Promise<string> {
  const hasTokens = (await gateway.tokens.list()).length > 0;
  return [
    hasTokens
      ? "To connect another MCP client, create a token and paste the config that this prints:"
      : "Next, in another terminal, create a token and paste the config that this prints into your MCP client:",
    "",
    `  ${commandFor(gateway, isInstalled, "token create my-assistant --client claude-code")}`,
    "",
    `Clients: ${CLIENTS.join(", ")}. Ctrl-C stops the gateway.`,
  ].join("\n");
}

export function demoText(gateway: ControlPlane, demo: Demo, isInstalled: boolean): string {
  const config = configFor("claude-code", gateway.url, demo.token);
  return [
    `A test pattern is going through the route "Demo". Watch it:`,
    "",
    `  ffplay ${shellWord(demo.watchUrl)}`,
    "",
    `Token: ${demo.token}`,
    "",
    whereItGoes(config),
    "",
    config.text,
    "",
    `For another client (${CLIENTS.join(", ")}):`,
    "",
    `  ${commandFor(gateway, isInstalled, "token create other --client cursor")}`,
    "",
    `Then ask: "Is the demo route healthy?" Ctrl-C stops the demo and deletes its data.`,
  ].join("\n");
}

/** A command that works as printed: in a clone `patchbay-srt` is not on the PATH, and the data may be elsewhere. */
function commandFor({ paths, databaseName }: ControlPlane, isInstalled: boolean, args: string): string {
  const cli = fileURLToPath(new URL("../cli.js", import.meta.url));
  const words = [isInstalled ? "patchbay-srt" : `node ${shellWord(cli)}`, args];
  if (databaseName !== paths.database) words.unshift('DATABASE_URL="$DATABASE_URL"');
  else if (paths.database !== dataPaths({ dataDir: paths.folder }).database) {
    words.unshift(`DATABASE_PATH=${shellWord(paths.database)}`);
  }
  if (paths.folder !== dataPaths({}).folder) words.push(`--data-dir ${shellWord(paths.folder)}`);
  return words.join(" ");
}
