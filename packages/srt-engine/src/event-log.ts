import type { KeptEvent, MissedEvents, NewEvent } from "./events.ts";

/** Each kind is counted apart, so that a flood of log lines or a flapping receiver pushes out no outage. */
const KEPT = { changes: 10_000, log: 2000, endpoints: 2000 };

const sizeOf = (event: KeptEvent) => (event.type === "endpoints" ? event.count : 1);
const emptyQueue = () => ({ events: [] as KeptEvent[], size: 0 });

const numberIn = (cursor: string) => Number(cursor.slice(cursor.indexOf(":") + 1));

/** The latest events of one engine, for a listener that was away. */
export class EventLog {
  readonly run: string;
  readonly #queues = { changes: emptyQueue(), log: emptyQueue(), endpoints: emptyQueue() };
  #last = 0;

  constructor(run: string) {
    this.run = run;
  }

  get cursor(): string {
    return `${this.run}:${this.#last}`;
  }

  /** Gives a new event its place. */
  append(event: NewEvent): KeptEvent {
    const kept = { ...event, cursor: `${this.run}:${this.#last + 1}` };
    this.keep(kept);
    return kept;
  }

  keep(event: KeptEvent): void {
    this.#last = numberIn(event.cursor);
    const kind = event.type === "log" || event.type === "endpoints" ? event.type : "changes";
    const queue = this.#queues[kind];
    queue.events.push(event);
    queue.size += sizeOf(event);
    while (queue.size > KEPT[kind] && queue.events.length > 1)
      queue.size -= sizeOf(queue.events.shift() as KeptEvent);
  }

  since(cursor: string | undefined): MissedEvents {
    const continues = cursor?.startsWith(`${this.run}:`) ?? false;
    const after = cursor && continues ? numberIn(cursor) : 0;
    const events = Object.values(this.#queues)
      .map(({ events }) => events)
      .flatMap((kept) => kept.slice(kept.findLastIndex((event) => numberIn(event.cursor) <= after) + 1))
      .sort((a, b) => numberIn(a.cursor) - numberIn(b.cursor));
    return { continues, events, lost: this.#last - after - events.length };
  }
}
