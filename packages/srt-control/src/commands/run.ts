import type { Reservation } from "@patchbay/srt-engine";
import type { Kysely } from "kysely";
import pLimit from "p-limit";
import { type Actor, maySee } from "../model/actor.ts";
import type { Config } from "../model/config.ts";
import { ControlError, InvalidError } from "../model/control-error.ts";
import { beyondLimit, configSeenBy } from "../model/sight.ts";
import type { NetworkOptions } from "../network/network.ts";
import type { Reconciler } from "../reconcile/reconciler.ts";
import { markSchedules } from "../schedule/marks.ts";
import { saveConfig } from "../store/save.ts";
import { controlTables } from "../store/tables.ts";
import { type Change, type Command, type Draft, type Interruption, partsOf } from "./command.ts";
import { fenced } from "./fence.ts";
import { type Compose, type Proposal, proposeAlone } from "./proposal.ts";
import { protectionAgainst, questionAbout } from "./question.ts";

export interface CommandOptions<Schema> extends NetworkOptions {
  db: Kysely<Schema>;
  /** Records a change, in the transaction that stores it. If it rejects, nothing is changed. */
  audit?: (trx: Kysely<Schema>, change: Change) => Promise<void>;
  /** The time that schedules go by, in epoch milliseconds. Defaults to the system's. */
  clock?: (() => number) | undefined;
  placement?:
    | { propose(compose: Compose, request: Request): Promise<Proposal>; networks?(): NetworkOptions[] }
    | undefined;
}

export interface Request {
  actor: Actor;
  /** Asks the user before a stream is interrupted. Without it, the command goes ahead. */
  confirm?: ((question: string) => Promise<boolean>) | undefined;
  /** Aborts when the caller has gone. */
  signal?: AbortSignal;
  /** Runs the checks and tries the ports, but asks nothing and changes nothing. */
  dryRun?: boolean | undefined;
}

export interface Applied extends Change {
  /** What is stored but not on air yet, and is being retried. */
  pending: string[];
  interruptions: Interruption[];
  /** For a dry run: the protection that would refuse it. Any other refusal rejects, as the command would. */
  refused?: string | undefined;
}

/** It ends at a question, or with a change, or with nothing where another change came first. */
interface Attempt {
  question?: string;
  change?: Omit<Applied, "pending">;
  applying?: Promise<string[]>;
}

export type Run = (command: Command, request: Request) => Promise<Applied>;

/**
 * The one way to change anything: check, ask, hold the new ports, store with the audit row, and put on air.
 * A command that rejects has stored nothing and interrupted nothing. Without a reconciler it only stores, and a
 * gateway that runs on the same database follows.
 */
export function commandRunner<Schema>(options: CommandOptions<Schema>, reconciler?: Reconciler): Run {
  const { db, audit, placement } = options;
  const oneAtATime = pLimit(1);

  async function attempt(command: Command, request: Request, confirmed: Set<string>): Promise<Attempt> {
    const { actor, confirm, dryRun } = request;
    const compose = composing(fenced(command, options), actor, options.clock);
    const proposal = await (placement?.propose(compose, request) ??
      proposeAlone(compose, { ...options, db: controlTables(db), reconciler }));
    const { before, after, edit } = proposal;
    if (edit.isWrong) throw new InvalidError();
    const parts = partsOf(edit);
    const interruptions = [...proposal.interruptions, ...parts.flatMap(({ interrupts }) => interrupts || [])];
    if (interruptions.some(({ route }) => !maySee(actor, route)))
      throw beyondLimit("make a change that reaches beyond them");
    const protection = protectionAgainst(interruptions);
    if (protection && !dryRun) throw protection;
    const question = !dryRun && questionAbout(interruptions, proposal);
    if (question && confirm && !confirmed.has(question)) return { question };

    const change = { ...edit, actor, before, after, interruptions, refused: protection?.message };
    if (parts.length === 0) return { change };
    const held: Reservation[] = [];
    const release = () => Promise.all(held.map((reservation) => reservation.release()));
    try {
      await proposal.prepare(held);
      if (dryRun) return release().then(() => ({ change }));
      const isStored = await db.transaction().execute(async (trx) => {
        if (!(await saveConfig(controlTables(trx), before, after))) return false;
        await proposal.store?.(controlTables(trx));
        for (const part of parts) {
          await part.store?.(controlTables(trx));
          if (!part.isRepeat) await audit?.(trx, { ...part, actor, before, after });
        }
        return true;
      });
      if (isStored) return { change, applying: proposal.apply().finally(release) };
    } catch (error) {
      await release();
      throw error;
    }
    await release();
    return {};
  }

  return async (command, request) => {
    const confirmed = new Set<string>();
    // Nothing is held while a person thinks or another process gets ahead, so the command is then judged afresh.
    for (;;) {
      const { question, change, applying } = await oneAtATime(attempt, command, request, confirmed);
      if (change) return { ...seenByItsActor(change), pending: (await applying) ?? [] };
      if (!question) continue;
      if (!(await request.confirm?.(question)))
        throw new ControlError("declined", "The user did not confirm, so nothing was changed.");
      confirmed.add(question);
    }
  };
}

function seenByItsActor<Some extends Change>(change: Some): Some {
  const { actor, before, after } = change;
  return actor.tags
    ? { ...change, before: configSeenBy(actor, before), after: configSeenBy(actor, after) }
    : change;
}

function composing(command: Command, actor: Actor, clock = Date.now): Compose {
  return (before, live) => {
    const after: Config = {
      revision: before.revision + 1,
      routes: new Map(before.routes),
      tags: new Map(before.tags),
      aliases: new Map(before.aliases),
    };
    const draft: Draft = { ...after, actor, live };
    const edit = command(draft);
    keepSourcesOnAir(before, draft);
    markSchedules(before, draft.routes, clock());
    return { after, edit, actor };
  };
}

/** A running route stays on its source when another becomes the primary, so its next start must too. */
function keepSourcesOnAir(before: Config, { routes, live }: Draft): void {
  for (const route of routes.values()) {
    if (route.choice.sourceId || route === before.routes.get(route.id)) continue;
    const sourceId = live(route.id)?.activeSourceId;
    if (!sourceId) continue;
    const sources = route.endpoints.filter(({ direction, enabled }) => direction === "source" && enabled);
    if (sources.findIndex(({ id }) => id === sourceId) > 0)
      routes.set(route.id, { ...route, choice: { ...route.choice, sourceId } });
  }
}
