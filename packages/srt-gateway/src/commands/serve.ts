import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Logger } from "@patchbay/srt-toolkit";
import type { Command } from "commander";
import { pino } from "pino";
import { startDemo } from "../demo/demo.ts";
import { type Gateway, type GatewayOptions, startGateway } from "../gateway.ts";
import {
  type AddressFlags,
  type DataFlags,
  dataDirOption,
  hostOption,
  mediaBindOption,
  option,
  parseHost,
  pathsOf,
  portOption,
  takeVariable,
} from "./options.ts";
import { demoText, nextStepsText, runningText } from "./start-up-text.ts";

interface ServeFlags extends AddressFlags, DataFlags {
  allowedHosts?: string[];
  publicHost?: string;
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
    .addOption(dataDirOption())
    .addOption(mediaBindOption())
    .addOption(
      option(
        "--public-host <name>",
        "PATCHBAY_PUBLIC_HOST",
        "the name that encoders and players dial",
      ).argParser(parseHost),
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
    .action(serve);
}

async function serve(flags: ServeFlags, command: Command): Promise<void> {
  if (flags.demo && command.getOptionValueSource("dataDir") === "cli") {
    throw new Error("--demo uses a throwaway data folder, so it cannot be combined with --data-dir.");
  }
  const logger = pino({ level: flags.logLevel }, pino.destination({ dest: process.stderr.fd, sync: true }));
  // Exiting would take every route off air, which is worse than whatever was left undone.
  process.on("unhandledRejection", (err) => logger.error({ err }, "Unexpected error"));
  // `on`, not `once`: npm repeats the terminal's Ctrl-C, and the repeat must not cut the stop short.
  const stopRequested = new Promise<void>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => resolve());
  });
  const options = gatewayOptions(flags, logger);
  await (flags.demo ? runDemo(options, stopRequested) : run(options, stopRequested));
  console.log("Stopped.");
}

function gatewayOptions(flags: ServeFlags, logger: Logger): GatewayOptions {
  const { host, port, allowedHosts, mediaBind, publicHost } = flags;
  const { folder, database } = pathsOf(flags);
  const webhookVariable = takeVariable("PATCHBAY_WEBHOOK_URL");
  return {
    logger,
    host,
    port,
    allowedHosts,
    mediaBind,
    publicHost,
    dataDir: folder,
    databasePath: database,
    username: takeVariable("API_AUTH_USERNAME")?.trim(),
    password: takeVariable("API_AUTH_PASSWORD"),
    webhookUrl: flags.webhook ?? webhookVariable,
    webhookSecret: takeVariable("PATCHBAY_WEBHOOK_SECRET")?.trim(),
    victoriaMetricsUrl: takeVariable("VICTORIA_METRICS_URL")?.trim(),
  };
}

async function run(options: GatewayOptions, stopRequested: Promise<void>): Promise<void> {
  await withGateway(options, async (gateway) => {
    console.log(`${runningText(gateway, options)}\n\n${await nextStepsText(gateway)}`);
    await stopRequested;
  });
}

async function runDemo(given: GatewayOptions, stopRequested: Promise<void>): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), "patchbay-demo-"));
  // The demo leaves nothing in a real gateway's database or metrics store.
  const options = { ...given, dataDir, databasePath: undefined, victoriaMetricsUrl: undefined };
  try {
    await withGateway(options, async (gateway) => {
      const demo = await startDemo(gateway, options);
      console.log(`${runningText(gateway, options)}\n\n${demoText(gateway, demo)}`);
      await stopRequested;
      await demo.stop();
    });
  } finally {
    rmSync(dataDir, { recursive: true, force: true });
  }
}

async function withGateway(options: GatewayOptions, use: (gateway: Gateway) => Promise<void>): Promise<void> {
  const gateway = await startGateway(options);
  try {
    await use(gateway);
  } finally {
    await gateway.stop();
  }
}
