import { hostname } from "node:os";
import { assertSafeBind } from "@patchbay/http-guard";
import type { Engine } from "@patchbay/srt-engine";
import { type SrtToolkit, startSrtToolkit } from "@patchbay/srt-toolkit";
import type { TokenStore } from "@patchbay/tokens";
import { startAlerts } from "../alerts/alerts.ts";
import { createWebhook, createWebhookSecret } from "../alerts/webhook.ts";
import type { OnStop } from "../closers.ts";
import { announcer } from "../conditions/announce.ts";
import { type Condition, ENGINE_DOWN } from "../conditions/condition.ts";
import { PostgresWatch } from "../conditions/postgres-watch.ts";
import { StorageWatch } from "../conditions/storage-watch.ts";
import type { GatewayOptions } from "../gateway-options.ts";
import { listen } from "../http/listen.ts";
import { clientUrl, DEFAULT_HOST, DEFAULT_PORT } from "../http/urls.ts";
import { createDoor } from "../login/door.ts";
import { Refusals } from "../people/refusals.ts";
import { noteWithheld, notingRefusedCalls } from "../people/refused-calls.ts";
import { publicUrlOf } from "../sign-in/public-url.ts";
import { type DataPaths, dataPaths, rememberUrl } from "../storage/data-folder.ts";
import { locate } from "../storage/location.ts";
import { mirrorRevocations } from "../storage/mirror-revocations.ts";
import { secretInFile } from "../storage/shared-secret.ts";
import { openStorage, type Storage } from "../storage/storage.ts";
import type { Start } from "../supervisor/messages.ts";
import { LogForwarder } from "../victoria/log-forwarder.ts";
import { createVictoriaStore } from "../victoria/victoria-store.ts";
import { serveHttp } from "./serve-http.ts";

export interface ControlPlane {
  /** Where clients reach it, with no path. */
  url: string;
  port: number;
  /** With `signIn`: where people sign assistants in, with no path. */
  signInUrl: string | undefined;
  paths: DataPaths;
  /** The file, or the server with no user and no password. */
  databaseName: string;
  /** In a cluster: its name, and where the other nodes reach it. */
  node: { name: string; url: string } | undefined;
  username: string;
  /** Set only on the start that generated the password. */
  newPassword: string | undefined;
  tokens: TokenStore;
  toolkit: SrtToolkit;
}

/** The engine that a control plane is given, and leaves running. */
interface Surroundings {
  engine: Engine;
  /** Whether a control plane has run on this engine before. */
  adopt: boolean;
  predecessor?: Start["predecessor"];
  /** Asked at the stop: whether another control plane follows, so that the routes do not end. */
  handsOver(): boolean;
  /** Takes the HTTP port, where that may be handed over from the last control plane. */
  takePort?: typeof listen;
  /** What is wrong for as long as this control plane runs. */
  standing?: Condition[];
  /** Makes it a node of a cluster, under a lease that the caller holds. */
  leaseHolder?: string | undefined;
}

/**
 * Starts all of a gateway but its engine, on a database that the caller has claimed. The settings, the database
 * and the port are all checked before the toolkit puts a route on air.
 */
export async function startControlPlane(
  options: GatewayOptions,
  { engine, adopt, predecessor, handsOver, takePort = listen, standing = [], leaseHolder }: Surroundings,
  onStop: OnStop,
): Promise<ControlPlane> {
  const { logger, host = DEFAULT_HOST, allowedHosts = [], mediaBind, publicHost } = options;
  assertSafeBind({ host, hasAuth: true, allowedHosts });
  const door = createDoor(options.trustedProxies);
  const metricsStore = options.victoriaMetricsUrl
    ? createVictoriaStore({ url: options.victoriaMetricsUrl })
    : undefined;
  const logs = options.victoriaLogsUrl
    ? new LogForwarder({ url: options.victoriaLogsUrl, node: options.node ?? hostname(), logger })
    : undefined;

  const paths = dataPaths(options);
  const location = locate(paths, options.databaseUrl);
  const databasePath = typeof location === "string" ? location : undefined;
  const watch = databasePath ? new StorageWatch(databasePath, logger) : new PostgresWatch();
  const conditions = () => [
    ...(engine.isUp ? [] : [ENGINE_DOWN]),
    ...watch.conditions(),
    ...(logs?.conditions() ?? []),
    ...standing,
  ];
  const storage = await openStorage(location, { logger, onFailure: watch.noteFailure });
  const { db, tokens } = storage;
  onStop(storage.close);
  if (!databasePath) onStop(mirrorRevocations(db, paths.database, logger));
  const webhook = await webhookOf(options, paths, storage);
  const listener = await takePort(host, options.port ?? DEFAULT_PORT);
  onStop(listener.close);
  const url = clientUrl(host, listener.port, allowedHosts);
  const publicUrl = options.signIn ? publicUrlOf({ host, allowedHosts, url }) : undefined;

  const network = {
    mediaBind,
    publicHost,
    rtmpPort: options.rtmpPort,
    recordingsDir: paths.recordings,
    gatewayUrl: url,
  };
  const nodeParts = { storage, engine, network, port: listener.port, conditions };
  const node = leaseHolder
    ? await (await import("../cluster/node.ts")).joinAsNode(options, { ...nodeParts, holder: leaseHolder })
    : undefined;

  // It stops after the toolkit, whose stop is an event too.
  onStop(() => logs?.stop());
  const toolkit: SrtToolkit = await startSrtToolkit({
    db,
    logger,
    ...network,
    databasePath,
    heldHistoryPath: `${paths.database}.held-history`,
    metricsStore,
    onRow: logs?.add,
    onRefused: (attempt) => noteWithheld(refusals, toolkit, attempt),
    // The node that the caller spoke to keeps the record.
    aroundCalls: (call, next) =>
      member?.isForwarded(call.context.caller) ? next() : notingRefusedCalls(refusals, toolkit)(call, next),
    engine,
    adopt,
    predecessor,
    conditions,
    ...node?.forToolkit,
  });
  onStop(() => toolkit.stop({ handOver: handsOver() }));
  const refusals = new Refusals(toolkit.recordAudit);
  onStop(() => refusals.flush());
  const alerts = webhook && startAlerts(toolkit, webhook);
  if (alerts) onStop(alerts.stop);
  const member = node?.start(toolkit, alerts);
  onStop(() => member?.stop());
  const { history } = toolkit;
  logs?.start(history);
  function notice(text: string): void {
    logger.warn({}, text);
    history.recordNotice(text);
  }
  const announce = announcer({ notice, alerts });
  onStop(await watch.start({ db, history, onChange: member?.announcing(announce) ?? announce }));
  const parts = { storage, toolkit, refusals, door, conditions, listener, member, publicUrl };
  const firstAdmin = await serveHttp(options, parts, onStop);

  await rememberUrl(paths, url).catch((err) => logger.warn({ err }, "Could not note the gateway's URL"));
  return {
    url,
    port: listener.port,
    signInUrl: publicUrl?.issuer,
    paths,
    databaseName: storage.name,
    node: node && { name: node.name, url: node.url },
    ...firstAdmin,
    tokens,
    toolkit,
  };
}

async function webhookOf(
  { webhookUrl, webhookSecret, logger }: GatewayOptions,
  paths: DataPaths,
  storage: Storage,
) {
  if (!webhookUrl) return undefined;
  const secret =
    webhookSecret || (await secretInFile(storage.db, paths.webhookSecret, createWebhookSecret)).secret;
  return createWebhook({ url: webhookUrl, secret, logger });
}
