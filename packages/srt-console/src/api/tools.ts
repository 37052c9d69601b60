import { inFormWords } from "../form-words.ts";
import { Refusal } from "../refusal.ts";
import { confirm } from "../ui/confirm.tsx";
import { request } from "./request.ts";

/** The checks that the gateway makes only when it is asked to. */
const ASKED: Record<string, string> = { create_route: "unique_name", update_route: "unique_name" };

/** Calls a tool that changes nothing, and gives its data. */
export async function read<Data>(tool: string, args: object = {}, timeoutMs?: number): Promise<Data> {
  return (await request<{ data: Data }>("POST", `/tools/${tool}`, { body: args, timeoutMs, isRead: true }))
    .data;
}

/**
 * Calls a tool that changes something. The user gets any question of the gateway's, and again if it has changed,
 * unless `isAgreed` finds that they have answered it already.
 */
export async function change<Data>(
  tool: string,
  args: object,
  onNotes?: (notes: string[]) => void,
  isAgreed?: () => Promise<boolean>,
): Promise<Data> {
  for (const query = new URLSearchParams(ASKED[tool]); ; ) {
    try {
      const { data, notes = [] } = await request<{ data: Data; notes?: string[] }>(
        "POST",
        `/tools/${tool}${query.size > 0 ? "?" : ""}${query}`,
        { body: args },
      );
      onNotes?.(notes.map(inFormWords));
      return data;
    } catch (error) {
      if (!(error instanceof Refusal && error.question)) throw error;
      if (!(await isAgreed?.()))
        await confirm({
          title: "Interrupt what is on air?",
          question: error.question.text,
          action: "Go ahead",
        });
      query.set("confirm", error.question.id);
    }
  }
}
