import { count } from "@patchbay/wording";
import { change } from "../api/tools.ts";
import { notify } from "../ui/notify.ts";

/** Calls a tool that may move routes, and says where they went, since more may move than was asked for. */
export async function changePlaces(tool: "move_route" | "drain_node", args: object): Promise<void> {
  let notes: string[] = [];
  const { moved } = await change<{ moved: { name: string; to: string }[] }>(tool, args, (told) => {
    notes = told;
  });
  const [first] = moved;
  if (!first && notes.length === 0) return;
  notify({
    title:
      moved.length > 1
        ? `Moved ${count(moved.length, "route")}`
        : first && `Moved "${first.name}" to node ${first.to}`,
    message: notes.join(" "),
  });
}
