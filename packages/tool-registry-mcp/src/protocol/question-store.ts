import { LRUCache } from "lru-cache";

/** Holds questions until they are answered. Share one, such as Redis, between servers behind a load balancer. */
export interface QuestionStore {
  /** May return a promise. */
  put(key: string, value: string, ttlMs: number): unknown;
  /** Reads and deletes in one step, as Redis's GETDEL does. That is what stops a replay. */
  take(key: string): string | null | undefined | Promise<string | null | undefined>;
}

const MOST_QUESTIONS = 10_000;
const MOST_CHARACTERS = 16_000_000;

export function memoryQuestionStore(): QuestionStore {
  const questions = new LRUCache<string, string>({
    max: MOST_QUESTIONS,
    maxSize: MOST_CHARACTERS,
    sizeCalculation: (value) => value.length,
  });
  return {
    put: (key, value, ttl) => questions.set(key, value, { ttl }),
    take(key) {
      const value = questions.get(key);
      questions.delete(key);
      return value;
    },
  };
}
