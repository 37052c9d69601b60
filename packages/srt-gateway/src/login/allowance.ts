import { HOUR } from "@patchbay/wording";
import type { User } from "../people/user.ts";

const MOST_AN_HOUR = 600;

export const ALLOWANCE_SPENT = `A user may sign in, and change tokens or their password, ${MOST_AN_HOUR} times an hour. Try again later.`;

/** Counts one more write by a user, and says whether it may be made. Without it, a viewer's loop could fill the disk. */
export function writeAllowance(): (user: User) => boolean {
  let hour = { endsAt: 0, counts: new Map<string, number>() };
  return ({ id, role }) => {
    if (role === "admin") return true;
    const now = performance.now();
    if (now >= hour.endsAt) hour = { endsAt: now + HOUR, counts: new Map() };
    const count = (hour.counts.get(id) ?? 0) + 1;
    hour.counts.set(id, count);
    return count <= MOST_AN_HOUR;
  };
}
