import type { Caller } from "@patchbay/http-guard";
import type { AuditActor } from "@patchbay/srt-history";
import { scopesFor } from "@patchbay/srt-toolkit";

/** Users' input is refused as that of tokens is, with the reason under the field's name. */
export { TokenError as FieldError } from "@patchbay/tokens";

/** Each includes those before it. They are also the scopes of tokens. */
export const ROLES = ["read", "operate", "admin"] as const;
export type Role = (typeof ROLES)[number];

/** What a user or a token may do, and to which routes. */
export interface Rights {
  role: Role;
  /** Null for every route, and empty for none. */
  tags: string[] | null;
}

export interface User extends Rights {
  id: string;
  name: string;
  first_admin: boolean;
  /** Both are null for the first admin, who is a setting and no record. */
  inserted_at: string | null;
  updated_at: string | null;
}

export const FIRST_ADMIN_ID = "first-admin";

export function firstAdminNamed(name: string): User {
  const times = { inserted_at: null, updated_at: null };
  return { id: FIRST_ADMIN_ID, name, role: "admin", tags: null, first_admin: true, ...times };
}

export function auditedUser({ id, name, first_admin }: User): AuditActor {
  return { id: `person:${first_admin ? name : id}`, name, kind: "person" };
}

/** `person` says that a human is there, and allows nothing alone: lifting protection also takes `admin`. */
export function callerOf(user: User): Caller {
  const { id, name } = auditedUser(user);
  return { id, name, scopes: [...scopesFor(user.role), "person"], ...(user.tags && { tags: user.tags }) };
}
