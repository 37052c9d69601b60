import { hostAndPort } from "../../addresses.ts";
import type { StartJob } from "../../side/job.ts";
import type { RtmpListenerSpec } from "../../spec.ts";
import { IngestPort } from "./ingest-port.ts";

const ports = new Map<string, IngestPort>();

export const start: StartJob<RtmpListenerSpec> = ({ listen, path }, engine) => {
  const port = ports.get(hostAndPort(listen)) ?? new IngestPort(listen);
  ports.set(hostAndPort(listen), port);
  const stream = port.join(path, engine);
  return {
    disconnect: (connectionId) => stream.disconnect(connectionId),
    close() {
      port.leave(stream, engine);
      if (port.isClosed) ports.delete(hostAndPort(listen));
    },
  };
};
