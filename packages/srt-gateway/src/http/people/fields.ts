import type { Context } from "hono";
import type { Refusals } from "../../people/refusals.ts";
import { BeyondRights } from "../../people/rights.ts";
import { auditedUser, FieldError, type User } from "../../people/user.ts";

/** An object with none but the known keys, since a misspelt `tags` would give no limit. */
export function fieldsOf(value: unknown, name: string, known: readonly string[]): Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw new FieldError(name, `must be an object with some of: ${known.join(", ")}`);
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new FieldError(unknown, `is not one of: ${known.join(", ")}`);
  return value as Record<string, unknown>;
}

export async function refusingBadInput(c: Context, respond: () => Promise<Response>): Promise<Response> {
  try {
    return await respond();
  } catch (error) {
    if (error instanceof FieldError) return c.json({ errors: error.errors }, 422);
    throw error;
  }
}

/** For a promise's `catch`: puts on record an attempt to hand out more than one has, and throws on. */
export function notingExcess(refusals: Refusals, user: User, action: string) {
  return async (error: unknown): Promise<never> => {
    if (error instanceof BeyondRights) {
      const refused = error.errors.tags ? "tags" : "scope";
      await refusals.note({ actor: auditedUser(user), action, refused, reason: `${error.message}.` });
    }
    throw error;
  };
}
