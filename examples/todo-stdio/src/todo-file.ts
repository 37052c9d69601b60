import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { lock } from "proper-lockfile";

export interface Todo {
  id: number;
  title: string;
  done: boolean;
}

const FILE = process.env.TODO_FILE || "todos.json";

export function loadTodos(): Todo[] {
  return existsSync(FILE) ? JSON.parse(readFileSync(FILE, "utf8")) : [];
}

/** Replaces the file in one step, so that a crash cannot leave half a list. */
function saveTodos(todos: Todo[]): void {
  const draft = `${FILE}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(todos, null, 2), { flush: true });
  renameSync(draft, FILE);
}

/** Each client starts a server of its own, so a change holds a lock from its read to its write. */
export async function changeTodos(change: (todos: Todo[]) => Todo[]): Promise<Todo[]> {
  const unlock = await lock(FILE, {
    realpath: false,
    retries: { retries: 300, minTimeout: 5, maxTimeout: 50 },
  });
  try {
    const todos = change(loadTodos());
    saveTodos(todos);
    return todos;
  } finally {
    await unlock();
  }
}
