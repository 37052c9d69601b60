import { Notifications } from "@mantine/notifications";
import { QueryClientProvider, useQuery, useQueryClient } from "@tanstack/react-query";
import { type ReactNode, use, useEffect, useMemo, useState } from "react";
import { createQueryClient } from "../api/query-client.ts";
import { request } from "../api/request.ts";
import { session } from "../api/session.ts";
import { Login, type Me } from "../me.ts";
import { ConfirmDialog } from "../ui/confirm.tsx";
import { isGuarded } from "../ui/leave-guard.ts";
import { IsSuspended } from "../ui/modal.tsx";
import { SignInPage } from "./sign-in-page.tsx";

/** A role can change under a live login. */
const ASK_ROLE_MS = 5000;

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
  // The same user may come back as a wall, here or in another tab.
  const { token } = session.useValue();
  const { data, error } = useQuery({
    queryKey: ["me", token],
    queryFn: async () => (await request<{ data: Me }>("GET", "/me")).data,
    enabled: !isSuspended,
    refetchInterval: ASK_ROLE_MS,
  });
  // Kept while it is asked for anew, so that no open form is lost meanwhile.
  const [me, setMe] = useState(data);
  if (data && data !== me) setMe(data);
  const login = useMemo(() => ({ me, error }), [me, error]);
  const client = useQueryClient();
  useEffect(() => {
    if (!isSuspended) void client.refetchQueries({ predicate: ({ state }) => state.status === "error" });
  }, [client, isSuspended]);

  return (
    <div hidden={isSuspended}>
      <Login value={login}>{children}</Login>
      {!isSuspended && <ConfirmDialog />}
      {!isSuspended && <Notifications />}
    </div>
  );
}
