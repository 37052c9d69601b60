import type { ErrorObject, Options } from "ajv/dist/2020.js";
import { loadAjv } from "#load-ajv";
import type { JsonSchema } from "./json-schema.ts";

/** Says whether a value fits, and leaves in `errors` why not. */
export type Check = ((value: unknown) => boolean) & { errors?: ErrorObject[] | null };

const OPTIONS: Options = {
  allErrors: true,
  verbose: true,
  ownProperties: true,
  // Schemas may carry keywords and formats of their own, which only describe.
  strictSchema: false,
  strictTypes: false,
  strictTuples: false,
  logger: false,
  // Compiling checks each keyword anyway, and the meta-schema would add to every start-up.
  meta: false,
  validateSchema: false,
  code: { optimize: false, regExp: Object.assign(toRegExp, { code: "toRegExp" }) },
};

export const compile = (schema: JsonSchema): Check => createAjv().compile(schema);

/** An instance never lets go of what it has compiled, so each schema gets its own. */
function createAjv() {
  const { Ajv2020, addFormats } = loadAjv();
  const ajv = new Ajv2020(OPTIONS);
  addFormats(ajv, { keywords: false });
  const multipleOf = { keyword: "multipleOf", type: "number", schemaType: "number", errors: false } as const;
  return ajv.removeKeyword("multipleOf").addKeyword({ ...multipleOf, validate: divides });
}

/** Allows for binary rounding, by which 19.99 / 0.01 is not whole. */
function divides(step: number, value: number): boolean {
  if (Number.isInteger(step)) return value % step === 0;
  const quotient = value / step;
  return Math.abs(quotient - Math.round(quotient)) <= 2 * Number.EPSILON * Math.abs(quotient);
}

/** Unicode mode refuses escapes such as `\_`, which patterns taken from JavaScript often hold. */
export function toRegExp(pattern: string, flags = "u"): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}
