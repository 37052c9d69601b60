import { change } from "../api/tools.ts";
import type { EndpointHealth } from "../api/types.ts";
import { duration, hostAndPort, milliseconds } from "../format.ts";
import { ActionButton } from "../ui/action-button.tsx";
import { useFirstFew } from "../ui/use-first-few.tsx";
import classes from "./peers.module.css";

type Connection = EndpointHealth["connections"][number];

function factsOf({ address, port, uptime_s, stats }: Connection) {
  return {
    Peer: hostAndPort(address, port),
    Up: duration(uptime_s),
    ...(stats && {
      "Round trip": milliseconds(stats.rtt_ms),
      Latency: milliseconds(stats.negotiated_latency_ms),
      Lost: stats.lost_packets.toLocaleString(),
      Dropped: stats.dropped_packets.toLocaleString(),
    }),
  };
}

interface Props {
  routeId: string;
  connections: Connection[];
  /** A sender of datagrams has no connection to close. */
  areConnected: boolean;
}

/** Who is connected to an endpoint, with each link's figures. */
export function Peers({ routeId, connections, areConnected }: Props) {
  const { shown, toggle } = useFirstFew(connections, 3);
  return (
    <>
      {shown.map((connection) => (
        <div key={connection.connection_id} className={classes.peer}>
          <dl>
            {Object.entries(factsOf(connection)).map(([name, value]) => (
              <div key={name}>
                <dt>{name}</dt>
                <dd className="figures">{value}</dd>
              </div>
            ))}
          </dl>
          {areConnected && (
            <ActionButton
              tool="disconnect_caller"
              size="xs"
              aria-label={`Disconnect ${hostAndPort(connection.address, connection.port)}`}
              action={() =>
                change("disconnect_caller", { route_id: routeId, connection_id: connection.connection_id })
              }
            >
              Disconnect
            </ActionButton>
          )}
        </div>
      ))}
      {toggle}
    </>
  );
}
