import {
  type Actor,
  type Direction,
  type Endpoint,
  type Input,
  type LinkField,
  linkType,
  maskSecrets,
  optionsTaken,
  typesFor,
} from "@patchbay/srt-control";
import { flatLink } from "./endpoint.ts";
import { byOptionPath } from "./endpoint-options.ts";
import { TYPE_NAMES } from "./endpoint-schema.ts";
import { isAddressField, usualName } from "./synonyms.ts";

export interface FormInput extends Input {
  /** The field of the tools' record that it fills. */
  name: string;
  /** Inputs of one group are sent together, since each changes what the others mean. */
  group?: "address" | "access";
  /** Whether the gateway drops it, or hands it to a new peer, only when told to. */
  isGuarded: boolean;
  /** What to clear when it is emptied. */
  clears: string[];
}

function inputsOf(type: Endpoint["link"]["type"]): FormInput[] {
  return Object.entries(linkType(type).fields).map(([field, described]) => {
    const { input, label, description, placeholder, choices, on, advanced, wide } = described;
    const name = usualName(type, field as LinkField);
    const group = isAddressField(field)
      ? "address"
      : /_list$|^limit_access$/.test(name)
        ? "access"
        : undefined;
    // No form has an input for `authentication`, which would go on demanding the passphrase.
    const clears = name === "passphrase" ? [name, "authentication"] : [name];
    const isGuarded = Boolean(described.secret ?? described.protects);
    return {
      name,
      group,
      clears,
      isGuarded,
      input,
      label,
      description,
      placeholder,
      choices,
      on,
      advanced,
      wide,
    };
  });
}

function optionInputs(type: Endpoint["link"]["type"], direction: Direction): FormInput[] {
  return Object.entries(byOptionPath(optionsTaken(linkType(type), direction))).map(
    ([name, { input, label, description, placeholder, choices, on, advanced = true }]) => ({
      name,
      clears: [name],
      isGuarded: false,
      advanced,
      input,
      label,
      description,
      placeholder,
      choices,
      on,
    }),
  );
}

const PROGRAM_INPUT: FormInput = {
  name: "program_number",
  clears: ["program_number"],
  isGuarded: false,
  advanced: true,
  input: "number",
  label: "Program number",
  placeholder: "All",
};

function valuesOf({ link, programNumber }: Endpoint, actor?: Actor): Record<string, unknown> {
  const { options, ...fields } = flatLink(maskSecrets(link, { actor }));
  return { ...fields, ...byOptionPath(options), ...(programNumber && { program_number: programNumber }) };
}

/** What the kinds describe, in the tools' field names, and an endpoint's values with one name for each. */
export function endpointForm(direction: Direction, endpoint?: Endpoint, actor?: Actor) {
  const types = typesFor(direction).map((type) => {
    const { title, description } = linkType(type);
    return {
      type,
      title,
      description,
      fields: TYPE_NAMES[type],
      inputs: [
        ...inputsOf(type),
        ...(direction === "source" ? [PROGRAM_INPUT] : []),
        ...optionInputs(type, direction),
      ],
    };
  });
  const stored = endpoint && {
    type: endpoint.link.type,
    name: endpoint.name ?? "",
    enabled: endpoint.enabled,
    values: valuesOf(endpoint, actor),
  };
  return { types, stored };
}

export type EndpointForm = ReturnType<typeof endpointForm>;
