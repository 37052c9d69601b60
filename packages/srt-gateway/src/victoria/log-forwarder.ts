import { setTimeout as sleep } from "node:timers/promises";
import type { AuditRow, EventRow, History, LogRow } from "@patchbay/srt-history";
import type { Logger } from "@patchbay/srt-toolkit";
import { count } from "@patchbay/wording";
import type { Condition } from "../conditions/condition.ts";
import { messageOf } from "../errors.ts";
import { auditLine, type LogLine, lineOf } from "./log-lines.ts";
import { createVictoriaClient, VICTORIA_LOGS, type VictoriaClient } from "./victoria-client.ts";

export const MAX_WAITING_LINES = 10_000;
const LINES_AT_ONCE = 500;
const SEND_EVERY_MS = 1000;
const STOP_WITHIN_MS = 2000;
const PATH = "/insert/jsonline?_stream_fields=app,node,kind";

type Source = Pick<History, "nameOf" | "takeUnforwardedAudit" | "putBackAudit">;

const briefly = (work: unknown) => Promise.race([work, sleep(STOP_WITHIN_MS, undefined, { ref: false })]);

/** Sends events, log lines and the audit log to VictoriaLogs. Nothing waits for it. */
export class LogForwarder {
  readonly #post: VictoriaClient;
  readonly #node: string;
  readonly #logger: Logger;
  readonly #stopping = new AbortController();
  #history: Source | undefined;
  #waiting: LogLine[] = [];
  /** Kept until the server has taken it, and never dropped: it may hold audit entries, which are taken only once. */
  #batch: LogLine[] = [];
  #auditInBatch: AuditRow[] = [];
  #dropped = 0;
  #failure: string | undefined;
  #running: Promise<void> | undefined;

  constructor({ url, node, logger }: { url: string; node: string; logger: Logger }) {
    this.#post = createVictoriaClient(url, { server: VICTORIA_LOGS });
    this.#node = node;
    this.#logger = logger;
  }

  readonly add = (row: EventRow | LogRow): void => {
    if (this.#waiting.push(lineOf(row)) <= MAX_WAITING_LINES) return;
    this.#waiting.shift();
    this.#dropped += 1;
  };

  conditions(): Condition[] {
    if (!this.#failure) return [];
    const fix =
      "Check the server and VICTORIA_LOGS_URL. The newest lines are kept, and sent when it is back.";
    return [{ code: "logs_not_sent", severity: "warning", message: this.#failure, fix }];
  }

  start(history: Source): void {
    const { signal } = this.#stopping;
    this.#history = history;
    this.#running = (async () => {
      while (!signal.aborted) {
        await this.#drain();
        await sleep(SEND_EVERY_MS, undefined, { signal }).catch(() => {});
      }
      await this.#drain();
    })();
  }

  /** Makes a last try, for a moment. Audit entries that it cannot send are left for the next start. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    await briefly(this.#running);
    await briefly(this.#history?.putBackAudit(this.#auditInBatch.splice(0)).catch(() => {}));
  }

  async #drain(): Promise<void> {
    try {
      for (await this.#fill(); this.#batch.length > 0; await this.#fill()) {
        await this.#post(PATH, new Blob(this.#batch.map(this.#text), { type: "application/stream+json" }));
        const wasFull = this.#batch.length >= LINES_AT_ONCE;
        [this.#batch, this.#auditInBatch, this.#failure] = [[], [], undefined];
        if (!wasFull) return;
      }
    } catch (error) {
      if (!this.#failure)
        this.#logger.warn({ reason: messageOf(error) }, "Could not send logs; holding the newest in memory");
      this.#failure = messageOf(error);
    }
  }

  async #fill(): Promise<void> {
    if (this.#batch.length > 0) return;
    // The audit log waits in the database, where commands and other nodes write it too.
    this.#auditInBatch = (await this.#history?.takeUnforwardedAudit(LINES_AT_ONCE).catch(() => [])) ?? [];
    this.#batch = [...this.#auditInBatch.map(auditLine), ...this.#waiting.splice(0, LINES_AT_ONCE)];
    if (this.#dropped === 0) return;
    const _msg = `${count(this.#dropped, "line")} could not be sent in time. The gateway's own history has them.`;
    this.#batch.push({
      _time: new Date().toISOString(),
      _msg,
      kind: "log",
      level: "warn",
      dropped_count: this.#dropped,
    });
    this.#dropped = 0;
  }

  readonly #text = (line: LogLine): string => {
    const route_name = line.route_id ? this.#history?.nameOf(line.route_id) : undefined;
    const fields = { ...line, route_name, app: "patchbay", node: this.#node };
    return `${JSON.stringify(fields, (_, value) => value ?? undefined)}\n`;
  };
}
