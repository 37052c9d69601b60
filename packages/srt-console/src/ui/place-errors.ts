import { aboutField } from "../form-words.ts";

export type InputFor = (field: string) => string | undefined;

/** For a form whose inputs are named as the gateway's fields are. An entry's error goes to its list. */
export const atFields =
  (...inputs: string[]): InputFor =>
  (field) =>
    inputs.find((input) => input === field.split(".")[0]);

/** Puts each field's error at the input that `inputFor` names. Those without an input are never dropped. */
export function placeErrors(fields: Record<string, string>, inputFor?: InputFor) {
  const errors: Record<string, string> = {};
  const unplaced: string[] = [];
  for (const [field, problem] of Object.entries(fields)) {
    const input = inputFor?.(field);
    if (input) errors[input] = [...new Set([errors[input] ?? problem, problem])].join(". ");
    else unplaced.push(aboutField(field, problem));
  }
  return { errors, unplaced };
}
