import {
  AliasNode,
  type FromNode,
  type JoinNode,
  type KyselyPlugin,
  type OperationNode,
  OperationNodeTransformer,
  type QueryId,
  type RawBuilder,
  sql,
  TableNode,
} from "kysely";
import { GATEWAY, type HistoryDb } from "../storage/tables.ts";

type Condition = RawBuilder<unknown>;

/** What may be read of each table. One that is not here cannot be read at all. */
function conditionsFor(routeIds: Iterable<string>): Record<string, Condition> {
  // Literals, since a query may name several tables and a database takes only so many parameters.
  const own = sql`route_id in (${sql.join(["", ...routeIds].map((id) => sql.lit(id)))})`;
  return {
    history_events: sql`(${own} or route_id = ${sql.lit(GATEWAY)})`,
    // A caller whom no listener takes is logged in every running route, whatever its port.
    history_logs: sql`${own} and (category <> 'srt_access' or element is not null)`,
    history_outages: own,
    history_spans: own,
    history_audit: own,
  };
}

class Narrowing extends OperationNodeTransformer {
  readonly #conditions: Record<string, Condition>;

  constructor(routeIds: Iterable<string>) {
    super();
    this.#conditions = conditionsFor(routeIds);
  }

  protected override transformFrom(node: FromNode, queryId?: QueryId): FromNode {
    const from = super.transformFrom(node, queryId);
    return { ...from, froms: from.froms.map((source) => this.#narrowed(source)) };
  }

  protected override transformJoin(node: JoinNode, queryId?: QueryId): JoinNode {
    const join = super.transformJoin(node, queryId);
    return { ...join, table: this.#narrowed(join.table) };
  }

  #narrowed(source: OperationNode): OperationNode {
    const table = AliasNode.is(source) ? source.node : source;
    if (!TableNode.is(table)) return source;
    const { name } = table.table.identifier;
    const condition = this.#conditions[name];
    if (!condition) throw new Error(`The table ${name} is closed to a caller who is limited to tags.`);
    const rows = sql`(select * from ${sql.table(name)} where ${condition})`.as(name).toOperationNode();
    return AliasNode.is(source) ? ({ ...rows, alias: source.alias } as AliasNode) : rows;
  }
}

/** The news of a lost node counts the routes that it had. */
const ROUTE_COUNTS = / (\d+ routes? went to node "[^"]*"|No node could take \d+ routes?: see \w+)\./g;

/** Rows of the caller's own may still tell of other routes: a move lists all that went along, or the one that could not. */
function censored(row: Record<string, unknown>, routeIds: ReadonlySet<string>) {
  const { message, details_json: details } = row;
  const isOwn = (item: unknown) => {
    const { route_id: id } = Object(item);
    return typeof id !== "string" || routeIds.has(id);
  };
  const ownItems = (_: string, value: unknown) => (Array.isArray(value) ? value.filter(isOwn) : value);
  function ownDetails(json: string): string {
    // Details that were too long are kept as cut text, in which nothing can be told apart.
    const { truncated: _, ...details } = JSON.parse(json, ownItems);
    const isProtected = details.refused === "protected";
    return JSON.stringify(isProtected ? { ...details, failed: "A route's protection forbids it." } : details);
  }
  return {
    ...row,
    ...(typeof message === "string" && { message: message.replace(ROUTE_COUNTS, "") }),
    ...(typeof details === "string" && { details_json: ownDetails(details) }),
  };
}

/** A database in which the history of other routes is not there, whatever a query asks for. It is only for reading. */
export function onlyRoutes(db: HistoryDb, routeIds: ReadonlySet<string>): HistoryDb {
  const narrowing = new Narrowing(routeIds);
  const plugin: KyselyPlugin = {
    transformQuery({ node, queryId }) {
      if (node.kind !== "SelectQueryNode") throw new Error("A limited history takes only select queries.");
      return narrowing.transformNode(node, queryId);
    },
    transformResult: async ({ result }) => ({
      ...result,
      rows: result.rows.map((row) => censored(row, routeIds)),
    }),
  };
  return db.withPlugin(plugin);
}
