import { secretsMatch } from "@patchbay/http-guard";
import { passwordMatches } from "./passwords.ts";
import { FIRST_ADMIN_ID, firstAdminNamed, type User } from "./user.ts";
import { type Account, nameKey, type UserStore } from "./users.ts";

export interface Credentials {
  user: string;
  password: string;
}

/** The stored users, and the first admin, whose name and password are settings. */
export function createPeople(users: UserStore, firstAdmin: Credentials) {
  // In place of a hash, what logins have always been sealed with. It is never stored.
  const first: Account = {
    user: firstAdminNamed(firstAdmin.user),
    passwordHash: JSON.stringify([firstAdmin.user, firstAdmin.password]),
  };
  const account = async (id: string) => (id === FIRST_ADMIN_ID ? first : users.account(id));

  /** Every refusal costs one query and one hash, whoever it is for. */
  async function accountFor({ user, password }: Credentials): Promise<Account | undefined> {
    if (secretsMatch(password, firstAdmin.password) && nameKey(user) === nameKey(firstAdmin.user))
      return first;
    const stored = await users.credentialsOf(user);
    if (!(await passwordMatches(stored?.password_hash, password)) || !stored) return undefined;
    const found = await users.account(stored.id);
    return found?.passwordHash === stored.password_hash ? found : undefined;
  }

  return {
    first,
    account,
    accountFor,
    /** Whose name and password these are; undefined for wrong ones. */
    authenticate: async (given: Credentials): Promise<User | undefined> => (await accountFor(given))?.user,
    /** A user with their present role and tags. */
    find: async (id: string): Promise<User | undefined> => (await account(id))?.user,
  };
}

export type People = ReturnType<typeof createPeople>;
