import { Notifications } from "@mantine/notifications";
import { QueryClientProvider, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, use, useEffect, useState } from "react";
import { allowedTools } from "../allowed-tools.ts";
import { createQueryClient } from "../api/query-client.ts";
import { request } from "../api/request.ts";
import { session } from "../api/session.ts";
import { ConfirmDialog } from "../ui/confirm.tsx";
import { isGuarded } from "../ui/leave-guard.ts";
import { IsSuspended } from "../ui/modal.tsx";
import { SignInPage } from "./sign-in-page.tsx";

/** A role can change under a live login. */
const ASK_ROLE_MS = 15_000;

/**
 * Shows the console to whoever is signed in. If a login ends under a half-filled form, the page waits out of sight,
 * and comes back as it was when the same user signs in again.
 */
export function SessionGate({ children }: { children: ReactNode }) {
  const { token, user, ending } = session.useValue();
  const [last, setLast] = useState({ token, isKept: false });
  if (last.token !== token) setLast({ token, isKept: ending === "lapsed" && isGuarded() });

  return (
    <>
      {(token || last.isKept) && (
        <Queries key={user}>
          <IsSuspended value={!token}>
            <SignedIn>{children}</SignedIn>
          </IsSuspended>
        </Queries>
      )}
      {!token && (
        <Queries>
          <SignInPage ending={ending} isPageKept={last.isKept} />
        </Queries>
      )}
    </>
  );
}

/** What one user has read is never shown to the next. */
function Queries({ children }: { children: ReactNode }) {
  const [client] = useState(createQueryClient);
  return <QueryClientProvider client={client}>{children}</QueryClientProvider>;
}

function SignedIn({ children }: { children: ReactNode }) {
  const isSuspended = use(IsSuspended);
  const { data: tools } = useQuery({
    queryKey: ["allowed-tools"],
    queryFn: async () => (await request<{ data: string[] }>("GET", "/tools")).data,
    refetchInterval: ASK_ROLE_MS,
  });
  useEffect(() => allowedTools.set(tools), [tools]);
  const client = useQueryClient();
  useEffect(() => {
    if (!isSuspended) void client.refetchQueries({ predicate: ({ state }) => state.status === "error" });
  }, [client, isSuspended]);

  return (
    <div hidden={isSuspended}>
      {children}
      {!isSuspended && <ConfirmDialog />}
      {!isSuspended && <Notifications />}
    </div>
  );
}
