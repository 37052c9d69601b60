import type { LRUCache } from "lru-cache";
import { randomUUID, sha256 } from "../crypto.ts";
import type { Dialogue, Transcript } from "./dialogue.ts";
import { ANSWER_WITHIN_MS } from "./forms.ts";
import type { QuestionStore } from "./question-store.ts";

const MOST_DIALOGUES = 10_000;
const MOST_CHARACTERS = 64_000_000;

interface Waiting {
  /** Missing if another server asked the question. */
  dialogue?: Dialogue;
  transcript: Transcript;
}

/**
 * The dialogues that wait for an answer, each under a random ticket. A ticket works once, and only for the same
 * subject: all that an answer is given for, such as the caller, the tool and the arguments.
 */
export class WaitingRoom {
  readonly #store?: QuestionStore;
  #waiting?: LRUCache<string, Waiting>;
  #isClosed = false;

  constructor(store?: QuestionStore) {
    this.#store = store;
  }

  /** Returns the ticket. */
  async put(subject: unknown, dialogue: Dialogue, transcript: Transcript): Promise<string> {
    const ticket = randomUUID();
    const bound = canonical([ticket, subject]);
    const key = sha256(bound);
    const stored = JSON.stringify(transcript);
    const size = Math.min(bound.length + stored.length, MOST_CHARACTERS);
    const waiting = this.#waiting ?? (await this.#open());
    waiting.set(key, { dialogue, transcript }, { size });
    try {
      await this.#store?.put(key, stored, ANSWER_WITHIN_MS);
    } catch (error) {
      waiting.delete(key);
      throw error;
    }
    if (this.#isClosed) this.close();
    return ticket;
  }

  async take(subject: unknown, ticket: unknown): Promise<Waiting | undefined> {
    const key = sha256(canonical([ticket, subject]));
    const stored = await this.#store?.take(key);
    const here = this.#waiting?.get(key);
    if (here && (stored || !this.#store)) {
      // Emptied first, since a dialogue that leaves the room in any other way is abandoned.
      const taken = { ...here };
      here.dialogue = undefined;
      this.#waiting?.delete(key);
      return taken;
    }
    return stored ? { transcript: JSON.parse(stored) } : undefined;
  }

  close(): void {
    this.#isClosed = true;
    this.#waiting?.clear();
  }

  /** Put off until the first question, since loading and making the cache would slow every server's start. */
  async #open(): Promise<LRUCache<string, Waiting>> {
    const { LRUCache } = await import("lru-cache");
    this.#waiting ??= new LRUCache({
      max: MOST_DIALOGUES,
      maxSize: MOST_CHARACTERS,
      ttl: ANSWER_WITHIN_MS,
      ttlAutopurge: true,
      dispose: ({ dialogue }) => dialogue?.abandon(),
    });
    return this.#waiting;
  }
}

function canonical(value: unknown): string {
  return JSON.stringify(value, (_key, field) => {
    if (typeof field !== "object" || field === null || Array.isArray(field)) return field;
    return Object.fromEntries(Object.entries(field).sort(([first], [second]) => (first < second ? -1 : 1)));
  });
}
