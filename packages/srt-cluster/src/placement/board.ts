import { type Actor, type Config, ControlError, type Route } from "@patchbay/srt-control";
import { checkPlan, groupBy, type Plan } from "@patchbay/srt-control/placement";
import type { Node, Roll } from "../nodes/node.ts";
import { merged, planOn } from "./plans.ts";
import { namedAddresses, portsOf, tiesOf } from "./ties.ts";

interface FitOptions {
  /** Whether an interface that is missing is no obstacle, as on a single gateway's start. */
  lenient?: boolean;
  /** The route before an edit on this node, so that only the edit is held against it. */
  was?: Route | undefined;
}

/** The routes and the node of each, to try placements on. It reads nothing and stores nothing. */
export class Board {
  readonly config: Config;
  readonly roll: Roll;
  /** Who asks for the change, and reads its refusal. Unset for the cluster's own. */
  readonly actor: Actor | undefined;
  readonly #homes: Map<string, string>;
  readonly #plans = new Map<string, Plan>();
  readonly #loads = new Map<string | undefined, { running: number; all: number }>();
  #networks: Plan["network"][] | undefined;
  #index: Map<string, { route: Route }[]> | undefined;

  constructor(
    config: Config,
    roll: Roll,
    homes: Iterable<{ route_id: string; node: string }>,
    actor?: Actor,
  ) {
    this.actor = actor;
    this.config = config;
    this.roll = roll;
    this.#homes = new Map([...homes].map(({ route_id, node }) => [route_id, node]));
    for (const route of config.routes.values()) this.#weigh(route, 1);
  }

  homeOf({ id }: Pick<Route, "id">): Node | undefined {
    return this.roll.nodes.get(this.#homes.get(id) ?? "");
  }

  assign(route: Route, node: Node | undefined): void {
    this.#weigh(route, -1);
    if (node) this.#homes.set(route.id, node.name);
    else this.#homes.delete(route.id);
    this.#weigh(route, 1);
  }

  /** A node's load is its number of endpoints. */
  loadOf({ name }: Node): { running: number; all: number } {
    return this.#loads.get(name) ?? { running: 0, all: 0 };
  }

  planOf(route: Route, node: Node | undefined): Plan {
    const key = `${route.id} ${node?.name}`;
    if (!this.#plans.has(key)) this.#plans.set(key, planOn(node, this.config, [route]));
    return this.#plans.get(key) as Plan;
  }

  lacksAddress(route: Route, node: Node): boolean {
    const plan = this.planOf(route, node);
    return namedAddresses(plan).some((host) => !plan.network.isLocal(host));
  }

  /** The routes that this one works with only on the same node. */
  partnersOf(route: Route): Route[] {
    const { seeks } = tiesOf(this.planOf(route, this.homeOf(route) ?? this.#anyNode));
    return [...new Set(seeks.flatMap((key) => this.#routesWith(key)))].filter((other) => other !== route);
  }

  /**
   * Why a node cannot have these routes: the refusal that creating them there would meet. Air comes first, so a
   * route that is stopped keeps its ports only from others that are.
   */
  whyNot(routes: Route[], node: Node, { lenient = false, was }: FitOptions = {}): ControlError | undefined {
    const plansOf = (some: Route[]) => some.map((route) => this.planOf(route, node));
    const others = merged(planOn(node, this.config, []), plansOf(this.#neighbours(routes, node)));
    const before = was ? merged(others, [planOn(node, this.config, [was])]) : others;
    const after = merged(others, plansOf(routes));
    for (const { endpoints, wanted } of routes)
      for (const { id, enabled } of endpoints)
        if (lenient || (wanted.running && !enabled)) after.unplaced.delete(id);
    try {
      checkPlan(before, after, this.actor);
    } catch (error) {
      if (error instanceof ControlError) return error;
      throw error;
    }
    return undefined;
  }

  /** The node's routes that are joined to these by ports. Only they need checking. */
  #neighbours(routes: Route[], node: Node): Route[] {
    const isAnyStopped = routes.some(({ wanted }) => !wanted.running);
    const [reached, ports] = [new Set(routes), new Set<string>()];
    for (const route of reached) {
      for (const port of portsOf(this.planOf(route, node), this.#isNode)) {
        if (ports.has(port)) continue;
        ports.add(port);
        for (const other of this.#routesWith(port))
          if (this.homeOf(other) === node && (isAnyStopped || other.wanted.running)) reached.add(other);
      }
    }
    return [...reached].slice(routes.length);
  }

  readonly #isNode = (host: string): boolean => {
    this.#networks ??= [...this.roll.nodes.values()].map((node) => planOn(node, this.config, []).network);
    return this.#networks.some((network) => network.isLocal(host));
  };

  get #anyNode(): Node | undefined {
    return this.roll.nodes.values().next().value;
  }

  #routesWith(key: string): Route[] {
    this.#index ??= groupBy(
      [...this.config.routes.values()].flatMap((route) => {
        const plan = this.planOf(route, this.homeOf(route) ?? this.#anyNode);
        return [...new Set([...portsOf(plan, this.#isNode), ...tiesOf(plan).offers])].map((one) => ({
          key: one,
          route,
        }));
      }),
      (entry) => entry.key,
    );
    return this.#index.get(key)?.map(({ route }) => route) ?? [];
  }

  #weigh(route: Route, sign: 1 | -1): void {
    const name = this.#homes.get(route.id);
    const { running, all } = this.#loads.get(name) ?? { running: 0, all: 0 };
    const weight = sign * Math.max(1, route.endpoints.length);
    this.#loads.set(name, { running: running + (route.wanted.running ? weight : 0), all: all + weight });
  }
}
