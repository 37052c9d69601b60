import { Button, Text } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Plus } from "lucide-react";
import { useState } from "react";
import { useMay } from "../me.ts";
import { Pending } from "../ui/pending.tsx";
import { Section } from "../ui/section.tsx";
import { AddTokenDialog } from "./add-token-dialog.tsx";
import { ClientConfig } from "./client-config.tsx";
import { TokenTable } from "./token-table.tsx";
import { readTokens } from "./tokens.ts";

export function TokensPage() {
  const [isAdding, setIsAdding] = useState(false);
  const { data, error } = useQuery({
    queryKey: ["tokens"],
    queryFn: readTokens,
    enabled: useMay()("manage_tokens"),
    refetchInterval: 10_000,
  });
  return (
    <>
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
          did what. If a secret is lost, delete its token and add a new one. An assistant that has signed in
          has a grant, which is listed here too.
        </Text>
        {error && data && <Pending error={error} />}
        {data ? <TokenTable tokens={data} /> : <Pending error={error} />}
      </Section>
      <Section title="Connect a client">
        <ClientConfig token="YOUR_MCP_TOKEN" />
      </Section>
      {isAdding && <AddTokenDialog onClose={() => setIsAdding(false)} />}
    </>
  );
}
