import { Button, Group } from "@mantine/core";
import { useDisclosure } from "@mantine/hooks";
import { ArrowLeftRight, ArrowUp, Cable, Pencil } from "lucide-react";
import { Link } from "wouter";
import { change } from "../api/tools.ts";
import type { Endpoint, Route } from "../api/types.ts";
import { ConnectDialog } from "../connect/connect-dialog.tsx";
import { endpointName } from "../endpoint-names.ts";
import { duration } from "../format.ts";
import { isOnAir } from "../health/verdict.ts";
import { routePath } from "../route-path.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { confirm } from "../ui/confirm.tsx";
import { IfAllowed } from "../ui/if-allowed.tsx";
import type { EndpointProps } from "./endpoint-card.tsx";

function returnWarning({ backup_mode, backup_primary_stable_ms, sources }: Route, target: Endpoint): string {
  const primary = sources.find(({ enabled }) => enabled);
  if (backup_mode !== "active" || !primary || primary.id === target.id) return "";
  const after = duration(backup_primary_stable_ms / 1000);
  return ` It will return to "${endpointName("source", primary)}" by itself, once that has been stable for ${after}. To stay, move "${endpointName("source", target)}" up to first place instead.`;
}

export function EndpointActions({ kind, endpoint, route, health }: EndpointProps) {
  const [showsConnectInfo, connectInfo] = useDisclosure();
  const name = endpointName(kind, endpoint);
  const rank = route.sources.findIndex(({ id }) => id === endpoint.id);
  const canSwitch = kind === "source" && endpoint.enabled && endpoint.id !== health.active_source_id;

  async function switchHere() {
    // The gateway asks only about a source that delivers nothing, but one stray click must not cut the picture.
    const isCut = isOnAir(health) && endpoint.state === "flowing";
    const warning = returnWarning(route, endpoint);
    if (isCut || warning) {
      const question = `Route "${route.name}"${isOnAir(health) ? " is on air. This will switch it" : " will be switched"} to "${name}".${warning}`;
      await confirm({ title: "Switch source?", question, action: "Switch" });
    }
    await change("switch_route_source", { route_id: route.id, source_id: endpoint.id });
  }

  function moveUp() {
    const others = route.sources.map(({ id }) => id).toSpliced(rank, 1);
    return change("reorder_sources", {
      route_id: route.id,
      source_ids: others.toSpliced(rank - 1, 0, endpoint.id),
    });
  }

  return (
    <Group gap={6}>
      <Button variant="default" size="xs" leftSection={<Cable size={14} />} onClick={connectInfo.open}>
        Connect info
      </Button>
      <IfAllowed to={`update_${kind}`}>
        <Button
          component={Link}
          href={`${routePath(route)}/${kind}s/${endpoint.id}`}
          variant="default"
          size="xs"
          leftSection={<Pencil size={14} />}
        >
          Edit
        </Button>
      </IfAllowed>
      {rank > 0 && (
        <ActionButton tool="reorder_sources" size="xs" leftSection={<ArrowUp size={14} />} action={moveUp}>
          Move up
        </ActionButton>
      )}
      {canSwitch && (
        <ActionButton
          tool="switch_route_source"
          variant="light"
          size="xs"
          leftSection={<ArrowLeftRight size={14} />}
          action={switchHere}
        >
          Switch to this
        </ActionButton>
      )}
      {showsConnectInfo && (
        <ConnectDialog
          title={`${kind === "source" ? "Send to" : "Receive from"} ${name}`}
          endpoint={endpoint}
          onClose={connectInfo.close}
        />
      )}
    </Group>
  );
}
