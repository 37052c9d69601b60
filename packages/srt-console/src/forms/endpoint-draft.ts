import type { EndpointForm, FormInput } from "@patchbay/srt-toolkit";
import { isSame } from "./changes.ts";

/** What a stored passphrase reads as. Leaving it so keeps the passphrase. */
export const REDACTED = "[REDACTED]";

/** A type of endpoint, as the gateway describes it. */
type EndpointType = EndpointForm["types"][number];
export type InputValue = string | boolean | string[];
type Values = Record<string, InputValue>;

/** An endpoint as its form holds it. */
export interface EndpointDraft {
  name: string;
  enabled: boolean;
  type: EndpointType;
  /** By input. They outlast a change of type. */
  values: Values;
  /** The type that the address was last given for, and the values as they were left, by the name of their port. */
  addressed: EndpointType;
  left: Record<string, Values>;
  /** Whether the user lets go of the stored secrets and lists that a new type cannot have. */
  dropsHidden: boolean;
  /** A URL that has yet to be read into the fields. */
  url: string;
  /** What the last one left as it was, by input, and what the gateway said of it. */
  pasted?: { kept: string[]; doubtful: string[]; notes: string[] };
}

export const asTyped = (values: Record<string, unknown> = {}) =>
  Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, typeof value === "number" ? String(value) : value]),
  ) as Values;

export const typeNamed = ({ types }: EndpointForm, name: string | undefined) =>
  (types.find(({ type }) => type === name) ?? types[0]) as EndpointType;

export function draftOf(form: EndpointForm): EndpointDraft {
  const type = typeNamed(form, form.stored?.type);
  const { name = "", enabled = true, values } = form.stored ?? {};
  return {
    name,
    enabled,
    type,
    values: asTyped(values),
    addressed: type,
    left: {},
    dropsHidden: false,
    url: "",
  };
}

export const unset = ({ input, on = false }: FormInput): InputValue =>
  input === "switch" ? on : input === "list" ? [] : "";

export const valueAt = ({ values }: EndpointDraft, input: FormInput) => values[input.name] ?? unset(input);

export const isSet = (draft: EndpointDraft, input: FormInput) => !isSame(valueAt(draft, input), unset(input));

/** Whether anything has been typed or chosen, in view or not. */
export function isEdited(stored: EndpointDraft, draft: EndpointDraft): boolean {
  const own = ({ name, enabled, type, url }: EndpointDraft) => [name, enabled, type.type, url];
  const inputs = [...stored.type.inputs, ...draft.type.inputs];
  const differs = (input: FormInput) => !isSame(valueAt(stored, input), valueAt(draft, input));
  return !isSame(own(stored), own(draft)) || inputs.some(differs);
}

/** The stored secrets and lists that a new type has taken out of view. */
export const hiddenInputs = (stored: EndpointDraft, draft: EndpointDraft): FormInput[] =>
  stored.type.inputs.filter(
    (input) =>
      input.isGuarded && isSet(stored, input) && !draft.type.inputs.some(({ name }) => name === input.name),
  );

const portsOf = ({ inputs }: EndpointType) =>
  inputs.filter(({ group, input }) => group === "address" && input === "number");

/**
 * The port in view stays in view. The rest of an address is put aside until its type is chosen again: a listener's
 * would otherwise live on, unseen, as a caller's bind.
 */
export function retyped(draft: EndpointDraft, type: EndpointType): EndpointDraft {
  const { addressed } = draft;
  const [[from], [to]] = [portsOf(addressed), portsOf(type)];
  if (!to) return { ...draft, type };
  if (!from || from.name === to.name) return { ...draft, type, addressed: type };
  const shared = type.inputs.filter(
    ({ name, group }) => group === "address" && addressed.inputs.some((old) => old.name === name),
  );
  const earlier = Object.fromEntries(shared.map(({ name }) => [name, draft.left[to.name]?.[name] ?? ""]));
  const values = { ...draft.values, ...earlier, [to.name]: valueAt(draft, from) };
  return { ...draft, type, addressed: type, values, left: { ...draft.left, [from.name]: draft.values } };
}

/** The input at which to show the gateway's error about a field, such as `port` or `allowed_list.2`. */
export function inputForField(stored: EndpointDraft, draft: EndpointDraft, path: string): string | undefined {
  const [field = ""] = path.split(".");
  if (["name", "url", "pasted"].includes(field)) return field;
  if (["type", "schema", "mode"].includes(field)) return "type";
  if (hiddenInputs(stored, draft).some(({ name }) => name === field)) return "hidden";
  const { inputs } = draft.type;
  if (field === "bind_port") {
    const ports = portsOf(draft.type);
    return (ports.findLast((port) => isSet(draft, port)) ?? inputs[0])?.name;
  }
  const name = inputs.find(({ name }) => name === field || name === path)?.name;
  // The gateway may call a listener's port by a caller's name for it.
  return name ?? (/port$/.test(field) ? portsOf(draft.type)[0]?.name : undefined);
}
