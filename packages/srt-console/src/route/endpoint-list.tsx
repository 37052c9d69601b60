import { Button, Text } from "@mantine/core";
import { capitalised } from "@patchbay/wording";
import { Plus } from "lucide-react";
import { Link } from "wouter";
import type { EndpointKind } from "../api/types.ts";
import { routePath } from "../route-path.ts";
import { IfAllowed } from "../ui/if-allowed.tsx";
import { Section } from "../ui/section.tsx";
import { useFirstFew } from "../ui/use-first-few.tsx";
import { EndpointCard } from "./endpoint-card.tsx";
import type { RouteProps } from "./route-summary.tsx";

export function EndpointList({ kind, ...props }: RouteProps & { kind: EndpointKind }) {
  const endpoints = props.route[`${kind}s`].toSorted((a, b) => a.position - b.position);
  const { shown, toggle } = useFirstFew(endpoints, 16);
  return (
    <Section
      title={`${capitalised(kind)}s`}
      actions={
        <IfAllowed to={`create_${kind}`}>
          <Button
            component={Link}
            href={`${routePath(props.route)}/${kind}s/new`}
            variant="default"
            size="xs"
            leftSection={<Plus size={14} />}
          >
            Add {kind}
          </Button>
        </IfAllowed>
      }
    >
      {shown.map((endpoint) => (
        <EndpointCard key={endpoint.id} kind={kind} endpoint={endpoint} {...props} />
      ))}
      {shown.length === 0 && (
        <Text size="sm" c="dimmed">
          No {kind}s yet.
        </Text>
      )}
      {toggle}
    </Section>
  );
}
