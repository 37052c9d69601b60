const KEY = "patchbay.wall";

// Kept for the tab, so that it outlasts a reload of a route's page. Where storage is blocked, it does not.
let address = "/";
try {
  address = sessionStorage.getItem(KEY) ?? address;
} catch {}

/** The overview as this tab last showed it, with its filters. */
export const wallAddress = () => address;

export function rememberWall(search: string): void {
  address = search ? `/?${search}` : "/";
  try {
    sessionStorage.setItem(KEY, address);
  } catch {}
}
