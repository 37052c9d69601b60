import type { EndpointForm, FormInput, PastedUrl } from "@patchbay/srt-toolkit";
import { isSame } from "./changes.ts";
import {
  asTyped,
  draftOf,
  type EndpointDraft,
  isSet,
  retyped,
  typeNamed,
  unset,
  valueAt,
} from "./endpoint-draft.ts";

/** Puts what the gateway read in a URL into the fields. Whatever the URL does not give stays, and is listed. */
export function filledIn(form: EndpointForm, draft: EndpointDraft, url: PastedUrl): EndpointDraft {
  const typed = retyped(draft, typeNamed(form, url.type));
  const kept = typed.type.inputs.filter((input) => !(input.name in url.values) && isSet(typed, input));
  return {
    ...typed,
    values: { ...typed.values, ...asTyped(url.values) },
    url: "",
    pasted: { kept: kept.map(({ name }) => name), doubtful: url.doubtful, notes: url.notes },
  };
}

/** Of the inputs that the URL left alone, those that are still set, and those that still hold the old peer's secrets. */
export function leftovers(form: EndpointForm, draft: EndpointDraft) {
  const stored = draftOf(form);
  const { kept: names = [], doubtful = [] } = draft.pasted ?? {};
  const kept = draft.type.inputs.filter((input) => names.includes(input.name) && isSet(draft, input));
  const isAsStored = (input: FormInput) => isSame(valueAt(stored, input), valueAt(draft, input));
  return { kept, doubtful: kept.filter((input) => doubtful.includes(input.name) && isAsStored(input)) };
}

export const emptied = (draft: EndpointDraft, inputs: FormInput[]): EndpointDraft => ({
  ...draft,
  values: { ...draft.values, ...Object.fromEntries(inputs.map((input) => [input.name, unset(input)])) },
});
