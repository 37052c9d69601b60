import type { Engine } from "@patchbay/srt-engine";
import { checkProbe } from "./commands/fence.ts";
import { type CommandOptions, commandRunner } from "./commands/run.ts";
import { type Checkup, checkup, onEachChange, onEachSnapshot } from "./health/checkups.ts";
import { hasUnknownCallers, withOwnCallers } from "./health/own-callers.ts";
import { RecentSnapshots } from "./health/recent.ts";
import { type RouteSummary, routeHealth, routeSummary } from "./health/route-health.ts";
import { connectInfo } from "./kinds/connect-info.ts";
import { linkType } from "./kinds/kinds.ts";
import { Links, type Signer } from "./links/links.ts";
import { startMedia } from "./media/media.ts";
import { type Actor, maySee } from "./model/actor.ts";
import { attempt, found, InvalidError } from "./model/control-error.ts";
import type { Link } from "./model/link.ts";
import type { Logger } from "./model/logger.ts";
import type { Endpoint, Route } from "./model/route.ts";
import { tagsSeenBy } from "./model/sight.ts";
import type { RouteView } from "./model/view.ts";
import { freePorts } from "./network/free-ports.ts";
import type { PlacedView, Placement } from "./placement.ts";
import { playbackLink, startPlayback } from "./playback/playback.ts";
import { observeSources } from "./reconcile/observer.ts";
import { Reconciler } from "./reconcile/reconciler.ts";
import { startRecordings } from "./recordings/recordings.ts";
import type { ScheduleWatcher } from "./scheduler/news.ts";
import { Scheduler } from "./scheduler/scheduler.ts";
import { startSlates } from "./slate/slates.ts";
import { findRouteId, loadAliases, loadConfig, loadRoutes, loadTags } from "./store/load.ts";
import { migrateControl } from "./store/migrate.ts";
import { controlTables } from "./store/tables.ts";
import { PictureWatch } from "./watch/picture-watch.ts";

export interface ControlOptions<Schema> extends CommandOptions<Schema> {
  /** It is made to run what is stored, and nothing else. Stopping it is left to the caller. */
  engine: Engine;
  logger: Logger;
  /** Whether control has run on this engine before. Routes that are set to start at boot then stay as they are. */
  adopt?: boolean | undefined;
  placement?: Placement | undefined;
  /** In a cluster, this machine's name, which the links to its recordings carry. */
  nodeName?: string | undefined;
  /** Hears of each running route's takers, backups and picture, every second and at each change. */
  onCheckup?: (checkup: Checkup) => void;
  /** The engine's cursor at the last checkup of an earlier process. `onCheckup` first hears of what changed since. */
  checkedUpTo?: string;
  /** Hears of the routes that their schedules have on air, and of what a schedule could not do. */
  scheduleWatcher?: ScheduleWatcher;
  /** When a route that has been on air lost its feed, while it lacks it, also across a restart. */
  feedLostAt?: (routeId: string) => number | undefined;
}

export type Control = Awaited<ReturnType<typeof startControl>>;

const fromItsNode = ({ node, elsewhere }: PlacedView): Partial<RouteSummary> =>
  node === undefined ? {} : Object.assign({ placed_on: node }, elsewhere?.summary);

/** Migrates the database, and puts on air the routes that should be running. */
export async function startControl<Schema>(options: ControlOptions<Schema>) {
  const { engine, logger, placement, adopt = false, clock = () => Date.now() } = options;
  const db = controlTables(options.db);
  await migrateControl(db);
  const config = placement?.share ?? (await loadConfig(db));
  const reconciler = new Reconciler({ ...options, db }, config, adopt);
  const observer = observeSources({ db, engine, logger, holds: placement?.holds }, config);
  const recent = new RecentSnapshots(engine);
  const run = commandRunner(options, reconciler);
  const media = startMedia({ engine, run, plan: () => reconciler.plan, observe: observer.observe });
  const slates = startSlates({ db, engine, logger, run, plan: () => reconciler.plan });
  const pictures = new PictureWatch(engine, () => reconciler.plan);
  const stopCheckups = onEachSnapshot(engine, (live) =>
    options.onCheckup?.(checkup(live, reconciler.plan, pictures.stateOf(live.id))),
  );
  const since = { cursor: options.checkedUpTo, plan: () => reconciler.plan };
  const stopChanges = onEachChange(engine, since, (changed) => options.onCheckup?.(changed));
  await reconciler.start();
  const links = new Links(db, options.gatewayUrl);
  const playback = startPlayback({ engine, links, plan: () => reconciler.plan });
  const recordings = startRecordings({ ...options, db, plan: () => reconciler.plan });
  const scheduler = new Scheduler({
    run,
    clock,
    logger,
    watcher: options.scheduleWatcher,
    own: () => reconciler.plan.config.routes.values(),
    unattended: () => (placement ? placement.unattended() : []),
    isOpenHere: (routeId) => engine.snapshot(routeId) !== undefined,
  });

  const viewHere = (route: Route, actor?: Actor): RouteView => ({
    route,
    live: engine.snapshot(route.id),
    actor,
    now: clock(),
  });
  async function views(actor?: Actor, routeId?: string): Promise<RouteView[]> {
    const routes = await loadRoutes(db, routeId);
    const here = routes.filter((route) => maySee(actor, route)).map((route) => viewHere(route, actor));
    const seen = (await placement?.ask(here)) ?? here;
    if (!actor?.tags || !seen.some(hasUnknownCallers)) return seen;
    return seen.map(withOwnCallers(actor, routeId === undefined ? routes : await loadRoutes(db)));
  }
  const judged = (view: RouteView) => ({
    ...(hasUnknownCallers(view)
      ? withOwnCallers(view.actor, reconciler.plan.config.routes.values())(view)
      : view),
    plan: reconciler.plan,
    slateProblem: slates.problemOf(view.route.id),
    picture: pictures.stateOf(view.route.id),
    baseline: recent.baseline(view.route.id),
    feedLostAt: options.feedLostAt?.(view.route.id),
  });
  return {
    ...media,
    /** Opens a source that is not saved. It gives way to a route that has the source of that id. */
    async probeLink(link: Link, sourceId?: string, actor?: Actor) {
      if (actor?.tags) checkProbe(actor, { link, sourceId }, await loadConfig(db), options);
      return media.probeLink(link, sourceId);
    },
    setSlateImage: slates.setImage,
    run,
    /** Those of these UDP ports that no program holds. */
    freePorts: placement?.freePorts ?? freePorts,
    reconciler,
    links,
    playback,
    recordings: {
      ...recordings,
      list: placement?.listRecordings ?? recordings.list,
      listHere: recordings.list,
    },
    viewOf: (route: Route, actor?: Actor): RouteView =>
      placement?.recall(viewHere(route, actor)) ?? viewHere(route, actor),
    /** Refuses as "Not found" where there is no such route. */
    view: async (routeId: string, actor?: Actor) => found((await views(actor, routeId))[0]),
    /** Every route that exists for the actor, oldest first, or those of one id. */
    views,
    findRouteId: (idOrName: string, actor?: Actor) => findRouteId(db, idOrName, actor),
    tags: async (actor?: Actor) =>
      tagsSeenBy(actor, await loadTags(db), actor?.tags ? await loadRoutes(db) : []),
    aliases: () => loadAliases(db),
    summary: (view: PlacedView) => ({ ...routeSummary(judged(view)), ...fromItsNode(view) }),
    health: (view: PlacedView) => ({ ...routeHealth(judged(view)), ...fromItsNode(view) }),
    /** With `sign`, that of an HLS destination holds a new link. */
    connectInfo: (endpoint: Endpoint, view: PlacedView & { reveal?: boolean }, sign?: Signer) =>
      connectInfo(
        endpoint,
        view,
        view.elsewhere?.network ?? reconciler.plan.network,
        sign && playbackLink(endpoint, sign),
      ),
    /** Where an endpoint's other end must dial or listen. Undefined while its interface is missing. */
    farEnd({ link, direction }: Endpoint) {
      const end = attempt(() => linkType(link.type).farEnd(link, direction, reconciler.plan.network));
      return end instanceof InvalidError ? undefined : { host: end.host, port: end.port };
    },
    /** Stops following the wanted state. The engine's routes go on. */
    async stop(): Promise<void> {
      recent.stop();
      recordings.stop();
      stopCheckups();
      stopChanges();
      await Promise.all([
        scheduler.stop(),
        media.stop(),
        playback.stop(),
        pictures.stop(),
        slates.stop(),
        reconciler.stop(),
      ]).finally(observer.stop);
    },
  };
}
