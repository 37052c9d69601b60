import type { Token } from "@patchbay/tokens";
import { FieldError, type Rights, ROLES, type Role } from "./user.ts";

const rank = (role: Role) => ROLES.indexOf(role);

/** A role and those that it includes. */
export const rolesUpTo = (role: Role) => ROLES.slice(0, rank(role) + 1);

/** The highest role among some scopes. */
export const roleIn = (scopes: readonly string[]) => ROLES.findLast((role) => scopes.includes(role));

export const needsRole = (needed: string, { scopes }: { scopes: readonly string[] }) =>
  `That takes the role ${needed}, not ${roleIn(scopes)}.`;

export const rightsOf = ({ scope, tags }: Token): Rights => ({
  role: roleIn(scope.split(" ")) ?? "read",
  tags,
});

/** What both allow. */
export function common(one: Rights, other: Rights): Rights {
  const role = rank(one.role) <= rank(other.role) ? one.role : other.role;
  return { role, tags: one.tags?.filter((tag) => other.tags?.includes(tag) ?? true) ?? other.tags };
}

/** Whether a user or a token exists for a manager. One that is left with no tags belongs to no limited admin. */
export function manages(manager: Rights, { tags }: Rights): boolean {
  if (manager.role !== "admin") return false;
  const own = manager.tags;
  return own === null || (tags !== null && tags.length > 0 && tags.every((tag) => own.includes(tag)));
}

/** An attempt to hand out more than one has. */
export class BeyondRights extends FieldError {}

/** Throws unless a maker has all that they hand out. It says the same of a hidden tag and of one that there is not. */
export function assertMayGive(maker: Rights, given: Rights, roleField: "role" | "scope"): void {
  if (rank(given.role) > rank(maker.role))
    throw new BeyondRights(roleField, `can't be more than your own role, which is ${maker.role}`);
  const own = maker.tags;
  if (own && !given.tags?.every((tag) => own.includes(tag)))
    throw new BeyondRights("tags", `must be among your own: ${own.join(", ") || "you have none left"}`);
}

export function parseRole(value: unknown, field: "role" | "scope"): Role {
  const role = ROLES.find((name) => typeof value === "string" && name === value.trim().toLowerCase());
  if (!role) throw new FieldError(field, `must be one of: ${ROLES.join(", ")}`);
  return role;
}
