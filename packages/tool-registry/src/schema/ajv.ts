import { Ajv2020, type ValidateFunction } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import type { JsonSchema } from "./json-schema.ts";

const ajv = new Ajv2020({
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
});
addFormats.default(ajv);

const validators = new WeakMap<JsonSchema, ValidateFunction>();

/** The compiled validator of a normalised schema, or of a part of one whose cycles are in `$defs`. */
export function validatorFor(schema: JsonSchema, $defs: JsonSchema["$defs"]): ValidateFunction {
  const validate = validators.get(schema) ?? ajv.compile($defs ? { ...schema, $defs } : schema);
  validators.set(schema, validate);
  return validate;
}

/** Unicode mode refuses escapes such as `\_`, which patterns taken from JavaScript often hold. */
function toRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags);
  } catch {
    return new RegExp(pattern);
  }
}
