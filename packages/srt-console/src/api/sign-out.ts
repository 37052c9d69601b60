import { mayLeave } from "../ui/leave-guard.ts";
import { endSession, session } from "./session.ts";

const PATIENCE_MS = 3000;

/** Forgets the login first, since the tab may be closed at once, and then tells the gateway. */
export async function signOut(): Promise<void> {
  if (!(await mayLeave({ evenIfBusy: true }))) return;
  const { token } = session.get();
  endSession();

  function report(ending?: "untold") {
    if (!session.get().token) session.set({ ...session.get(), ending });
  }
  const overdue = setTimeout(report, PATIENCE_MS, "untold");
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch("/api/logout", { method: "POST", headers, keepalive: true }).catch(() => {});
  clearTimeout(overdue);
  report(response?.ok || response?.status === 403 ? undefined : "untold");
}
