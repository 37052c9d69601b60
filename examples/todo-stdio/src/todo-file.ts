import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";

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
export function saveTodos(todos: Todo[]): void {
  const draft = `${FILE}.${process.pid}`;
  writeFileSync(draft, JSON.stringify(todos, null, 2), { flush: true });
  renameSync(draft, FILE);
}
