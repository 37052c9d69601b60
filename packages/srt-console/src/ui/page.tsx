import { Anchor, Group, Stack, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { ChevronLeft } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { wallAddress } from "../wall-address.ts";

interface Props {
  title: string;
  /** Goes before the title in the browser's tab. */
  alarm?: string;
  back?: { href: string; label: string };
  /** Beside the title. */
  status?: ReactNode;
  actions?: ReactNode;
  width?: number;
  children: ReactNode;
}

export function Page({ title, alarm, back, status, actions, width, children }: Props) {
  useDocumentTitle([alarm, title, "Patchbay"].filter(Boolean).join(" · "));
  return (
    <Stack maw={width} mx="auto">
      <div>
        {back && (
          <Anchor
            component={Link}
            href={back.href}
            size="sm"
            display="inline-block"
            maw="100%"
            lh="var(--touch, 1.45)"
            truncate
          >
            <ChevronLeft size={14} style={{ verticalAlign: -2 }} /> {back.label}
          </Anchor>
        )}
        <Group justify="space-between" gap="sm">
          <Group gap="sm" miw={0}>
            <Title miw={0}>{title}</Title>
            {status}
          </Group>
          <Group gap="xs">{actions}</Group>
        </Group>
      </div>
      {children}
    </Stack>
  );
}

export const ALL_ROUTES = {
  get href() {
    return wallAddress();
  },
  label: "Routes",
};
