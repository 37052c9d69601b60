import { getConnInfo } from "@hono/node-server/conninfo";
import { clientAddress, loginLimit } from "@patchbay/http-guard";
import type { Context, MiddlewareHandler } from "hono";
import type { User } from "../people/user.ts";
import { writeAllowance } from "./allowance.ts";

/** What every route that takes a password shares, so that a guesser has one allowance for all of them. */
export interface Door {
  addressOf(c: Context): string | undefined;
  /** Counts the answers with status 401. */
  limit: MiddlewareHandler;
  /** Counts a login, or a change that any role may make. False once the user has made too many. */
  mayWrite(user: User): boolean;
}

/** Throws for a proxy that is no address. */
export function createDoor(trustedProxies?: readonly string[]): Door {
  const clientOf = clientAddress(trustedProxies);
  const addressOf = (c: Context) => clientOf(getConnInfo(c).remote.address, c.req.header("x-forwarded-for"));
  return { addressOf, limit: loginLimit({ clientOf: addressOf }), mayWrite: writeAllowance() };
}
