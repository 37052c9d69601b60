import { createStore } from "../store.ts";

const KEY = "patchbay.login";

/** The login's token. It is kept in the browser, so that a screen on a wall survives a reload. */
export const session = createStore({ token: localStorage.getItem(KEY), expired: false });

// Another tab signed in or out.
window.addEventListener("storage", () => session.set({ token: localStorage.getItem(KEY), expired: false }));

export function beginSession(token: string): void {
  localStorage.setItem(KEY, token);
  session.set({ token, expired: false });
}

export function endSession({ expired }: { expired: boolean }): void {
  localStorage.removeItem(KEY);
  session.set({ token: null, expired });
}
