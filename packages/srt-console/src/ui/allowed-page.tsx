import { Stack, Text } from "@mantine/core";
import { type ReactNode, use, useState } from "react";
import { Login, useMay } from "../me.ts";
import { isGuarded } from "./leave-guard.ts";
import { Notice } from "./notice.tsx";
import { ALL_ROUTES, Page } from "./page.tsx";
import { Pending } from "./pending.tsx";

/** Opens a page only for a login that may use it. If the right is lost under a half-filled form, the form stays. */
export function AllowedPage({ to, children }: { to?: string | undefined; children: ReactNode }) {
  const { me, error } = use(Login);
  const isAllowed = useMay()(to);
  const [last, setLast] = useState({ isAllowed, isKept: false });
  if (last.isAllowed !== isAllowed) setLast({ isAllowed, isKept: !isAllowed && isGuarded() });

  if (!me) return <Pending error={error} />;
  if (!isAllowed && !last.isKept) {
    return (
      <Page title="Not allowed" back={ALL_ROUTES} width={760}>
        <Text c="dimmed">
          {me.wall
            ? "A wall only watches. Sign out, and sign in as yourself for this."
            : `You are signed in as ${me.name}, who may not use this page. An admin can change that.`}
        </Text>
      </Page>
    );
  }
  return (
    <Stack>
      {last.isKept && (
        <Notice tone="warning">
          Your rights have changed, so you can no longer save this. What you typed is kept until you leave.
        </Notice>
      )}
      <div>{children}</div>
    </Stack>
  );
}
