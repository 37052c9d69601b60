import { Button, Text } from "@mantine/core";
import type { Token } from "@patchbay/tokens";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { request } from "../api/request.ts";
import { Page } from "../ui/page.tsx";
import { Pending } from "../ui/pending.tsx";
import { Section } from "../ui/section.tsx";
import { AddTokenDialog } from "./add-token-dialog.tsx";
import { ClientConfig } from "./client-config.tsx";
import { TokenTable } from "./token-table.tsx";

export function TokensPage() {
  const [isAdding, setIsAdding] = useState(false);
  const { data, error } = useQuery({
    queryKey: ["tokens"],
    queryFn: async () => (await request<{ data: Token[] }>("GET", "/tokens")).data,
    refetchInterval: 10_000,
  });
  return (
    <Page title="Settings" width={1000}>
      <Section
        title="MCP tokens"
        actions={
          <Button leftSection={<Plus size={16} />} onClick={() => setIsAdding(true)}>
            Add token
          </Button>
        }
      >
        <Text size="sm" c="dimmed">
          A token lets an assistant operate this gateway. Give each client its own, so that you can see who
          did what. If a secret is lost, delete its token and add a new one.
        </Text>
        {error && data && <Pending error={error} />}
        {data ? <TokenTable tokens={data} /> : <Pending error={error} />}
      </Section>
      <Section title="Connect a client">
        <ClientConfig token="YOUR_MCP_TOKEN" />
      </Section>
      {isAdding && <AddTokenDialog onClose={() => setIsAdding(false)} />}
    </Page>
  );
}
