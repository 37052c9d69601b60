const MOST_TASKS = 10_000;
const MOST_CHARACTERS = 64_000_000;

/** Lets any of several servers report on a task, cancel it or take an answer for it. Redis would do. */
export interface TaskStore {
  /** May return a promise. */
  put(key: string, value: string, ttlMs: number): unknown;
  get(key: string): string | null | undefined | Promise<string | null | undefined>;
}

export function memoryStore(): TaskStore {
  // Loaded here, so that a server with no tasks never pays for it.
  const values = import("lru-cache").then(
    ({ LRUCache }) =>
      new LRUCache<string, string>({
        max: MOST_TASKS,
        maxSize: MOST_CHARACTERS,
        sizeCalculation: (value) => Math.min(value.length, MOST_CHARACTERS),
      }),
  );
  return {
    put: async (key, value, ttl) => (await values).set(key, value, { ttl }),
    get: async (key) => (await values).get(key),
  };
}
