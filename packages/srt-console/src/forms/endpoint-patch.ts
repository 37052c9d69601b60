import type { FormInput } from "@patchbay/srt-toolkit";
import { type Fields, isSame, listsAmong, type Update, updateOf } from "./changes.ts";
import { type EndpointDraft, hiddenInputs, valueAt } from "./endpoint-draft.ts";

const ownFields = ({ name, enabled }: EndpointDraft) => ({ name, enabled });

/** What update_source and update_destination take: only what the user changed. */
export function endpointUpdate(stored: EndpointDraft, draft: EndpointDraft): Update {
  const own = updateOf(ownFields(stored), ownFields(draft));
  if (draft.dropsHidden) own.clear.push(...hiddenInputs(stored, draft).flatMap(({ clears }) => clears));

  const { type } = draft;
  const isRetyped = type.type !== stored.type.type;
  const isChanged = (input: FormInput) => !isSame(valueAt(stored, input), valueAt(draft, input));
  const groups = [isRetyped && "address", ...type.inputs.filter(isChanged).map(({ group }) => group)];
  const sent = type.inputs.filter(
    (input) => isChanged(input) || (input.group && groups.includes(input.group)),
  );
  const typed = sent
    .map((input) => [input.name, valueAt(draft, input)])
    .filter(([, value]) => typeof value !== "string" || value.trim() !== "");
  // An input that was emptied counts even if the new type does not show it.
  const emptied = stored.type.inputs.filter(
    (input) => isChanged(input) && String(valueAt(draft, input)).trim() === "",
  );
  const fields = { ...own.fields, ...(isRetyped && type.fields), ...Object.fromEntries(typed) };
  return {
    fields,
    seen: listsAmong(fields, stored.values),
    clear: [
      ...own.clear,
      ...emptied
        .filter(({ name }) => !typed.some(([given]) => given === name))
        .flatMap(({ clears }) => clears),
    ],
  };
}

/** What create_source and create_destination take. */
export function newEndpointFields(draft: EndpointDraft): Fields {
  const { fields } = endpointUpdate({ ...draft, name: "", values: {} }, draft);
  return { enabled: draft.enabled, ...draft.type.fields, ...fields };
}
