import { Refusal } from "../refusal.ts";
import type { EndpointDraft } from "./endpoint-draft.ts";
import { filledIn, leftovers } from "./pasted-url.ts";
import type { LoadedForm } from "./with-form.tsx";

/**
 * A draft as it is to be saved. A URL that is still in its box is read first, and `onChange` shows what came of it.
 * `path` goes before the field of any refusal.
 */
export async function readyDraft(
  form: LoadedForm,
  typed: EndpointDraft,
  onChange: (draft: EndpointDraft) => void,
  path = "",
): Promise<EndpointDraft> {
  const refusal = (field: string, problem: string) =>
    new Refusal(422, { errors: { [path + field]: problem } });
  let draft = typed;
  if (draft.url.trim()) {
    const read = await form.readUrl(draft.url).catch((error) => {
      throw error instanceof Refusal && error.fields.url ? refusal("url", error.fields.url) : error;
    });
    draft = filledIn(form, draft, read);
    onChange(draft);
  }
  if (leftovers(form, draft).doubtful.length > 0) throw refusal("pasted", "Choose before you save.");
  return draft;
}
