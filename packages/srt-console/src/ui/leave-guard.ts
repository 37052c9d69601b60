import { createContext, use, useLayoutEffect } from "react";
import { confirm, type Question } from "./confirm.tsx";

/** What to ask before the user leaves. While a save is under way there is nothing to ask yet, and nobody leaves. */
type Hold = Question | "busy";

const guards = new Set<{ hold: Hold; scope: string | undefined; href: string }>();

/** The dialog that a guard is in. */
export const GuardScope = createContext<string | undefined>(undefined);

/** Keeps the user from losing something by a link, Back, a reload or a dialog's closing. Pass a constant. */
export function useLeaveGuard(hold: Hold | undefined): void {
  const scope = use(GuardScope);
  useLayoutEffect(() => {
    if (!hold) return;
    const guard = { hold, scope, href: location.href };
    guards.add(guard);
    return () => void guards.delete(guard);
  }, [hold, scope]);
}

export const isGuarded = () => guards.size > 0;

const STILL_SAVING = {
  title: "Leave before it is saved?",
  question: "The gateway has not answered yet, so you will not see whether this was saved.",
  action: "Leave",
};

/** Asks, if something in the page or in one dialog would be lost. */
export async function mayLeave({ scope, evenIfBusy }: { scope?: string; evenIfBusy?: boolean } = {}) {
  const holds = [...guards].filter((guard) => !scope || guard.scope === scope).map(({ hold }) => hold);
  if (holds.includes("busy") && !evenIfBusy) return false;
  const [hold] = holds;
  if (!hold) return true;
  return confirm(hold === "busy" ? STILL_SAVING : hold).then(
    () => true,
    () => false,
  );
}

/** Must be called before the router first listens. What the console's own code navigates to is never held. */
export function guardNavigation(): void {
  let isAgreed = false;

  async function hold(event: Event, goOn: () => void) {
    event.preventDefault();
    event.stopImmediatePropagation();
    isAgreed = await mayLeave();
    if (isAgreed) goOn();
  }

  function onClick(event: MouseEvent) {
    const link = (event.target as Element).closest("a");
    const opensElsewhere = link?.target || link?.hasAttribute("download") || event.ctrlKey || event.metaKey;
    if (!link || opensElsewhere || event.shiftKey || isAgreed || !isGuarded()) return;
    void hold(event, () => {
      link.click();
      isAgreed = false;
    });
  }

  // Back cannot be cancelled, so the address is put back before the router sees that it changed.
  function onPopState(event: PopStateEvent) {
    const [guard] = guards;
    if (guard && !isAgreed) {
      history.pushState(null, "", guard.href);
      void hold(event, () => history.back());
    }
    isAgreed = false;
  }

  addEventListener("click", onClick, true);
  addEventListener("popstate", onPopState, true);
  addEventListener("beforeunload", (event) => isGuarded() && event.preventDefault());
}
