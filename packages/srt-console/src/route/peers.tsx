import type { EndpointHealth } from "../api/types.ts";
import { duration, hostAndPort, milliseconds } from "../format.ts";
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

/** Who is connected to an endpoint, with each link's figures. */
export function Peers({ connections }: Pick<EndpointHealth, "connections">) {
  const { shown, toggle } = useFirstFew(connections, 3);
  return (
    <>
      {shown.map((connection) => (
        <dl key={connection.connection_id} className={classes.peer}>
          {Object.entries(factsOf(connection)).map(([name, value]) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd className="figures">{value}</dd>
            </div>
          ))}
        </dl>
      ))}
      {toggle}
    </>
  );
}
