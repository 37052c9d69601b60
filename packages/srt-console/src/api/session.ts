import { createStore } from "../store.ts";

const TOKEN = "patchbay.login";
const USER = "patchbay.user";

/** `lapsed`: not by this tab's doing. `untold`: signed out here, but the gateway has not said that it knows. */
export type Ending = "lapsed" | "untold";

interface Session {
  token: string | null;
  /** Who is signed in, or last was. */
  user: string | null;
  ending?: Ending;
}

/** A browser may be set to refuse a site any storage, and then even looking at it throws. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

const stored = (key: string) => withStorage((storage) => storage.getItem(key));

export function canKeepLogin(): boolean {
  const probe = (storage: Storage) => {
    storage.setItem(`${TOKEN}.probe`, "1");
    storage.removeItem(`${TOKEN}.probe`);
    return true;
  };
  return withStorage(probe) ?? false;
}

/** The login. It is kept in the browser, so that a screen on a wall survives a reload. */
export const session = createStore<Session>({ token: stored(TOKEN), user: stored(USER) });

// Another tab signed in or out.
window.addEventListener("storage", ({ key }) => {
  if (key !== TOKEN && key !== null) return;
  const token = stored(TOKEN);
  if (token) session.set({ token, user: stored(USER) });
  else if (session.get().token) session.set({ ...session.get(), token, ending: "lapsed" });
});

export function beginSession({ token, user }: { token: string; user: string }): void {
  withStorage((storage) => {
    storage.setItem(USER, user);
    storage.setItem(TOKEN, token);
  });
  session.set({ token, user });
}

export function endSession(ending?: Ending): void {
  withStorage((storage) => {
    storage.removeItem(TOKEN);
    storage.removeItem(USER);
  });
  session.set({ token: null, user: session.get().user, ending });
}
