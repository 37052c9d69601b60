import type { Command } from "commander";
import {
  type AddressFlags,
  type DataFlags,
  dataDirOption,
  hostOption,
  mediaBindOption,
  option,
  parseHost,
  portOption,
} from "./options.ts";

export interface ServeFlags extends AddressFlags, DataFlags {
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
    .action(async (flags: ServeFlags, command: Command) => {
      if (flags.demo && command.getOptionValueSource("dataDir") === "cli") {
        throw new Error("--demo uses a throwaway data folder, so it cannot be combined with --data-dir.");
      }
      // The other commands start sooner without the HTTP and MCP servers.
      const { runUntilStopped } = await import("./run-until-stopped.ts");
      await runUntilStopped(flags);
    });
}
