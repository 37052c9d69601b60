import { defineTool, ToolError } from "@patchbay/tool-registry";
import { Type } from "@sinclair/typebox";
import { changeTodos, loadTodos, type Todo } from "./todo-file.ts";

/** `data` is for programs, and `display` is what the model reads. */
function show(todos: Todo[]) {
  const lines = todos.map(({ id, title, done }) => `- [${done ? "x" : " "}] #${id} ${title}`);
  const markdown = lines.join("\n") || "Nothing to do.";
  return { data: { todos }, display: [{ type: "markdown" as const, markdown }] };
}

const listTodos = defineTool({
  name: "list_todos",
  description: "Show the to-do list.",
  hints: { mcp: { annotations: { readOnly: true } } },
  handler: () => show(loadTodos()),
});

const addTodo = defineTool({
  name: "add_todo",
  description: "Add an item to the to-do list.",
  inputJsonSchema: Type.Object({ title: Type.String({ minLength: 1, maxLength: 200 }) }),
  capabilities: { writesFs: true },
  hints: { mcp: { annotations: { destructive: false } } },
  handler: ({ title }) =>
    changeTodos((todos) => [...todos, { id: (todos.at(-1)?.id ?? 0) + 1, title, done: false }]).then(show),
});

const completeTodo = defineTool({
  name: "complete_todo",
  description: "Tick off an item.",
  inputJsonSchema: Type.Object({ id: Type.Integer({ description: "The number after #." }) }),
  capabilities: { writesFs: true },
  hints: { mcp: { annotations: { destructive: false, idempotent: true } } },
  handler: ({ id }) =>
    changeTodos((todos) => {
      const todo = todos.find((todo) => todo.id === id);
      if (!todo) throw new ToolError(`There is no item #${id}. See list_todos.`);
      todo.done = true;
      return todos;
    }).then(show),
});

const clearDone = defineTool({
  name: "clear_done",
  description: "Delete the items that are ticked off.",
  visibility: "on-demand",
  capabilities: { writesFs: true },
  hints: { mcp: { annotations: { destructive: true } } },
  handler: () => changeTodos((todos) => todos.filter((todo) => !todo.done)).then(show),
});

export const tools = [listTodos, addTodo, completeTodo, clearDone];
