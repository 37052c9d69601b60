import { basename } from "node:path";
import type { Command } from "commander";
import type { Settings } from "../supervisor/messages.ts";
import { runUntilStopped } from "../supervisor/run-until-stopped.ts";
import {
  type AddressFlags,
  type DataFlags,
  dataDirOption,
  hostOption,
  mediaBindOption,
  nodeOption,
  option,
  parseHost,
  pathsOf,
  portOption,
  recordingsDirOption,
  rtmpPortOption,
  takeDatabaseUrl,
  takeVariable,
} from "./options.ts";

interface ServeFlags extends AddressFlags, DataFlags {
  allowedHosts?: string[];
  trustedProxy?: string[];
  signIn?: boolean;
  publicHost?: string;
  node?: string;
  nodeUrl?: string;
  leaseMs?: number;
  webhook?: string;
  logLevel: string;
  demo?: boolean;
}

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("run the gateway")
    .addOption(portOption())
    .addOption(hostOption())
    .addOption(
      option(
        "--allowed-hosts <names>",
        "PATCHBAY_ALLOWED_HOSTS",
        "the names that HTTP clients dial, with commas",
      ).argParser((names, earlier: string[] = []) => [...earlier, names]),
    )
    .addOption(
      option(
        "--trusted-proxy <addresses>",
        "PATCHBAY_TRUSTED_PROXY",
        "the addresses or ranges of proxies whose X-Forwarded-For is believed, with commas",
      ).argParser((addresses, earlier: string[] = []) => [...earlier, addresses]),
    )
    .option("--sign-in", "let assistants connect by URL alone, with OAuth (env: PATCHBAY_SIGN_IN)")
    .addOption(dataDirOption())
    .addOption(recordingsDirOption())
    .addOption(mediaBindOption())
    .addOption(rtmpPortOption())
    .addOption(
      option(
        "--public-host <name>",
        "PATCHBAY_PUBLIC_HOST",
        "the name that encoders and players dial",
      ).argParser(parseHost),
    )
    .addOption(nodeOption())
    .addOption(
      option(
        "--node-url <url>",
        "PATCHBAY_NODE_URL",
        "where the other nodes reach this one (default: where it listens)",
      ),
    )
    .addOption(
      option(
        "--lease-ms <ms>",
        "PATCHBAY_LEASE_MS",
        "how long a node may go unheard and keep its routes (default: 5000)",
      ).argParser(Number),
    )
    .addOption(
      option(
        "--webhook <url>",
        "PATCHBAY_WEBHOOK_URL",
        "where to post alerts; the variable keeps it out of ps",
      ),
    )
    .addOption(
      option("--log-level <level>", "PATCHBAY_LOG_LEVEL", "the least serious lines to log")
        .choices(["debug", "info", "warn", "error", "silent"])
        .default("info"),
    )
    .option("--demo", "put a test pattern on air, in a throwaway data folder")
    .action(async (flags: ServeFlags, command: Command) => {
      if (flags.demo && command.getOptionValueSource("dataDir") === "cli") {
        throw new Error("--demo uses a throwaway data folder, so it cannot be combined with --data-dir.");
      }
      await runUntilStopped(settingsOf(flags));
    });
}

/** Commander would take any value for yes, "false" too. */
function isSwitchedOn(variable: string): boolean {
  const value = process.env[variable]?.trim() ?? "";
  if (/^(true|1|yes|on)$/i.test(value)) return true;
  if (/^(false|0|no|off|)$/i.test(value)) return false;
  throw new Error(`${variable} must be true or false.`);
}

function settingsOf(flags: ServeFlags): Settings {
  const { host, port, allowedHosts, mediaBind, publicHost, logLevel, demo = false } = flags;
  const { folder, database, recordings } = pathsOf(flags);
  const webhookVariable = takeVariable("PATCHBAY_WEBHOOK_URL");
  const gateway = {
    host,
    port,
    allowedHosts,
    trustedProxies: flags.trustedProxy,
    signIn: flags.signIn ?? isSwitchedOn("PATCHBAY_SIGN_IN"),
    mediaBind,
    rtmpPort: flags.rtmpPort,
    publicHost,
    node: flags.node,
    nodeUrl: flags.nodeUrl,
    leaseMs: flags.leaseMs,
    dataDir: folder,
    databasePath: database,
    // Left unset, it follows the data folder, which --demo replaces.
    recordingsDir: flags.recordingsDir && recordings,
    databaseUrl: takeDatabaseUrl(),
    username: takeVariable("API_AUTH_USERNAME")?.trim(),
    password: takeVariable("API_AUTH_PASSWORD"),
    webhookUrl: flags.webhook ?? webhookVariable,
    webhookSecret: takeVariable("PATCHBAY_WEBHOOK_SECRET")?.trim(),
    victoriaMetricsUrl: takeVariable("VICTORIA_METRICS_URL")?.trim(),
    victoriaLogsUrl: takeVariable("VICTORIA_LOGS_URL")?.trim(),
  };
  if (flags.nodeUrl && !gateway.databaseUrl && !demo)
    throw new Error(
      "--node-url is for a node of a cluster, which needs DATABASE_URL. Set that, or leave it out.",
    );
  const isInstalled = basename(process.argv[1] ?? "") === "patchbay-srt" && !process.env.npm_command;
  return { gateway, logLevel, demo, isInstalled };
}
