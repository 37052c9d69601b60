import { capitalised } from "../format.ts";

/** Puts each field's error at the input that `inputFor` names. Those without an input are never dropped. */
export function placeErrors(
  fields: Record<string, string>,
  inputFor?: (field: string) => string | undefined,
) {
  const errors: Record<string, string> = {};
  const unplaced: string[] = [];
  for (const [field, problem] of Object.entries(fields)) {
    const input = inputFor?.(field);
    if (!input) {
      unplaced.push(`${field} ${problem}.`);
      continue;
    }
    // A URL stands for many fields, so its error has to say which.
    const isPartOfUrl = input !== field && input.endsWith("url");
    const text = capitalised(isPartOfUrl ? `${field.split(".").at(-1)} ${problem}` : problem);
    errors[input] = errors[input] ? `${errors[input]}. ${text}` : text;
  }
  return { errors, unplaced };
}
