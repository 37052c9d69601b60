import type { AuditActor, AuditEntry } from "@patchbay/srt-history";
import { HOUR } from "@patchbay/wording";

const ROWS_EACH = 20;
const ROWS_IN_ALL = 100;
/** Those who were refused most are named in the count of what was left out. */
const NAMED_IN_COUNT = 10;
const MOST_TALLIES = 1000;
const LONGEST_REASON = 300;
const OTHERS: AuditActor = { id: "others", name: "Other callers", kind: "program" };

export interface Refusal {
  actor: AuditActor;
  /** A tool's name, or one like it. Never text of the caller's. */
  action: string;
  refused: "scope" | "tags" | "protected" | "declined" | "password";
  /** In the gateway's own words. A call's arguments are never kept, so no secret can be. */
  reason: string;
  routeId?: string | undefined;
}

interface Tally extends Pick<Refusal, "actor" | "refused"> {
  written: number;
  leftOut: number;
}

/** Writes refused calls to the audit log: so many an hour, and then only their number, so that no flood fills the disk. */
export class Refusals {
  readonly #record: (entry: AuditEntry) => Promise<void>;
  /** By caller and by cause, so that a flood of one kind hides no refusal of another. */
  readonly #tallies = new Map<string, Tally>();
  #written = 0;
  #hour: NodeJS.Timeout | undefined;

  constructor(record: (entry: AuditEntry) => Promise<void>) {
    this.#record = record;
  }

  async note({ actor, action, refused, reason, routeId }: Refusal): Promise<void> {
    this.#hour ??= setTimeout(() => this.flush(), HOUR).unref();
    const tally = this.#tallyOf(actor, refused);
    if (tally.written >= ROWS_EACH || this.#written >= ROWS_IN_ALL) return void tally.leftOut++;
    tally.written++;
    this.#written++;
    await this.#record({
      actor,
      action,
      routeId,
      details: { refused, failed: reason.slice(0, LONGEST_REASON) },
    });
  }

  /** Ends the hour, and writes how many refusals were left out of it. */
  async flush(): Promise<void> {
    const over = [...this.#tallies.values()].filter(({ leftOut }) => leftOut > 0);
    clearTimeout(this.#hour);
    this.#hour = undefined;
    this.#tallies.clear();
    this.#written = 0;

    over.sort((one, other) => other.leftOut - one.leftOut);
    const rest = over.splice(NAMED_IN_COUNT).reduce((sum, { leftOut }) => sum + leftOut, 0);
    for (const { actor, refused, leftOut } of over) await this.#recordCount(actor, leftOut, refused);
    if (rest > 0) await this.#recordCount(OTHERS, rest);
  }

  #recordCount(actor: AuditActor, count: number, refused?: Refusal["refused"]): Promise<void> {
    const failed = `${count} more were refused within the hour, too many to list.`;
    return this.#record({ actor, action: "make_calls", details: { refused, count, failed } });
  }

  #tallyOf(actor: AuditActor, refused: Refusal["refused"]): Tally {
    const key = `${refused} ${actor.id}`;
    const known = this.#tallies.get(key);
    if (known) return known;
    if (this.#tallies.size >= MOST_TALLIES && actor !== OTHERS) return this.#tallyOf(OTHERS, refused);
    const tally = { actor, refused, written: 0, leftOut: 0 };
    this.#tallies.set(key, tally);
    return tally;
  }
}
