import { roleIn, rolesUpTo } from "../../people/rights.ts";

const PASSED = [
  "client_id",
  "redirect_uri",
  "response_type",
  "state",
  "code_challenge",
  "code_challenge_method",
];

/** The highest of our scopes that a request names. One that names none leaves the whole choice to the person. */
export const highestScope = (scopes: unknown) => roleIn(String(scopes).split(/[ ,]/)) ?? "admin";

/**
 * An authorization request as the library is to see it. Clients add parameters and scopes of OpenID Connect out of
 * habit, and those are left out.
 */
export function authorizationQuery(given: URLSearchParams): URLSearchParams {
  const query = new URLSearchParams([...given].filter(([name]) => PASSED.includes(name)));
  query.set("scope", rolesUpTo(highestScope(given.get("scope"))).join(" "));
  return query;
}

/** Some clients repeat at a refresh the scopes that they first asked for, which may be more than they were given. */
export function tokenForm(given: URLSearchParams): URLSearchParams {
  return new URLSearchParams([...given].filter(([name]) => name !== "scope" && name !== "resource"));
}
