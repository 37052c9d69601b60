import { createContext, use } from "react";

/** What a user or a token may do, and to which routes. */
export interface Rights {
  role: string;
  /** Null for every route, and empty for none. */
  tags: string[] | null;
}

export interface User extends Rights {
  id: string;
  name: string;
  first_admin: boolean;
}

/** The login, as the gateway describes it. */
export interface Me extends User {
  wall: boolean;
  /** The tools that it may call, and the like of `manage_users`. */
  may: string[];
  /** The roles that it may give to a user or a token. */
  may_give: string[];
}

/** `error` says why it is not known yet. */
export const Login = createContext<{ me?: Me | undefined; error?: Error | null }>({});

/** For the pages behind `AllowedPage`, which wait until it is known. */
export const useMe = () => use(Login).me as Me;

/** The one place that decides what is shown. Nothing is offered until the gateway has said that it is allowed. */
export function useMay(): (deed: string | undefined) => boolean {
  const { me } = use(Login);
  return (deed) => !deed || (me?.may.includes(deed) ?? false);
}
