import {
  type CatalogEntry,
  type Control,
  type ControlOptions,
  catalogVersion,
  loadBreaks,
  loadCatalog,
  migrateControl,
  startControl,
} from "@patchbay/srt-control";
import { type Engine, startEngine } from "@patchbay/srt-engine";
import {
  type AuditEntry,
  type History,
  type HistoryOptions,
  type MetricsStore,
  startHistory,
  writeAudit,
} from "@patchbay/srt-history";
import {
  type Middleware,
  type Prompt,
  type Resource,
  type ResourceTemplate,
  ToolRegistry,
  type ToolRegistryOptions,
} from "@patchbay/tool-registry";
import type { Kysely } from "kysely";
import { refuseUnfenced } from "./define/fence.ts";
import { routePrompts } from "./guides/prompts.ts";
import { routeResources } from "./guides/resources.ts";
import { auditEntry } from "./hydra/audit.ts";
import { errorEnvelopes } from "./hydra/envelope.ts";
import { type Forms, formsOf } from "./hydra/forms-of.ts";
import type { Logger } from "./logger.ts";
import type { Condition } from "./tools/health.ts";
import { srtTools } from "./tools/tools.ts";

export interface SrtToolkitOptions<Schema> {
  /** Foreign keys must be enforced. */
  db: Kysely<Schema>;
  logger: Logger;
  /** What a listener binds when it names no address. Defaults to 127.0.0.1. */
  mediaBind?: string;
  /** The TCP port of the RTMP sources that are pushed to. Defaults to 1935. */
  rtmpPort?: number;
  /** The name under which crews reach this machine. */
  publicHost?: string;
  /** The folder of every recording, as an absolute path. With none, a FILE destination is refused. */
  recordingsDir?: string;
  /** Where the host serves playback and download links, with no path. */
  gatewayUrl?: string;
  /** For the node tools, which report the file's size. */
  databasePath?: string;
  /** A file for the history that the database has not taken by a stop. With none, that is lost. */
  heldHistoryPath?: string;
  /** In a cluster, this node's name. */
  nodeName?: string;
  /** In a cluster, what shares the routes out. */
  placement?: ControlOptions<Schema>["placement"];
  /** Hears of each event and log line that the history records. */
  onRow?: HistoryOptions<Schema>["onRow"];
  /** Hears of each call to a tool that is unknown, or above its caller's scope. */
  onRefused?: ToolRegistryOptions["onRefused"];
  /** Goes outside all other middleware but the envelopes, so that it sees how every call ends. */
  aroundCalls?: Middleware;
  /** Defaults to the database. */
  metricsStore?: MetricsStore;
  /** Defaults to one of the toolkit's own. One that is passed in keeps its routes, and is left running. */
  engine?: Engine;
  /** Whether a toolkit has run on that engine before, so that this start is no boot. */
  adopt?: boolean;
  /** How that toolkit ended, if the host knows. The history tells of it. */
  predecessor?: "reloaded" | "crashed";
  /** The time that schedules go by, in epoch milliseconds. Defaults to the system's. */
  clock?: () => number;
  /** What is wrong with the host, for fleet health. */
  conditions?: () => Condition[];
}

export interface SrtToolkit extends Forms {
  registry: ToolRegistry;
  resources: (Resource | ResourceTemplate)[];
  prompts: Prompt[];
  /** For watching. Changes go through the tools, which store and guard them. */
  engine: Pick<Engine, "pid" | "snapshot" | "subscribe">;
  /** For following incidents, and for what the history needs of its host. */
  history: History;
  /** For writing more tools. */
  control: Control;
  catalog(): Promise<CatalogEntry[]>;
  /** Records a write that no tool made. */
  recordAudit(entry: AuditEntry): Promise<void>;
  /** Takes every route off air. They come back at the next start. With `handOver`, the next toolkit adopts them. */
  stop(options?: { handOver?: boolean }): Promise<void>;
}

/** Migrates the database, starts the engine, and puts back on air the routes that were running. */
export async function startSrtToolkit<Schema>(options: SrtToolkitOptions<Schema>): Promise<SrtToolkit> {
  const { db, logger, conditions = () => [] } = options;
  await migrateControl(db);

  type Part = Pick<SrtToolkit, "stop">;
  const parts: Part[] = [];
  const owned = <Some extends Part>(part: Some): Some => {
    parts.unshift(part);
    return part;
  };
  const stop: Part["stop"] = async (how) => {
    for (const part of parts.splice(0))
      await part
        .stop(how)
        .catch((err) => logger.error({ err }, "A part of the toolkit did not stop cleanly"));
  };

  try {
    const engine = options.engine ?? owned(await startEngine({ logger }));
    const catalog = () => loadCatalog(db);
    // History comes first, so that it sees the routes start.
    const history = owned(
      await startHistory({
        ...options,
        engine,
        catalog,
        catalogVersion: () => catalogVersion(db),
        breaks: (range, routeId) => loadBreaks(db, range, routeId),
      }),
    );
    const control = owned(
      await startControl({
        ...options,
        engine,
        audit: (trx, change) => writeAudit(trx, auditEntry(change)),
        scheduleWatcher: history.scheduleWatcher,
        onCheckup: history.recordCheckup,
        checkedUpTo: history.checkedUpTo(),
        feedLostAt: history.feedLostAt,
      }),
    );

    const registry = new ToolRegistry(srtTools({ control, history, conditions }), {
      logger,
      onRefused: options.onRefused,
    });
    registry.use(errorEnvelopes);
    if (options.aroundCalls) registry.use(options.aroundCalls);
    registry.use(refuseUnfenced).use(async ({ tool }, next) => {
      const outcome = await next();
      if (outcome.ok && tool.scopes?.includes("admin")) await history.refreshNames();
      return outcome;
    });
    return {
      registry,
      resources: routeResources({ control, conditions }),
      prompts: routePrompts(control),
      engine,
      history,
      control,
      catalog,
      ...formsOf(control),
      recordAudit: history.recordAudit,
      stop,
    };
  } catch (error) {
    await stop({ handOver: options.adopt });
    throw error;
  }
}
