import type { DestinationSpec } from "../spec.ts";
import { SrtOutput } from "../transport/srt-output.ts";
import type { Output } from "../transport/transport.ts";
import { UdpOutput } from "../transport/udp-output.ts";
import { Endpoint } from "./endpoint.ts";

export class Destination extends Endpoint<DestinationSpec, Output> {
  protected open(spec: DestinationSpec): Output {
    return spec.protocol === "srt" ? new SrtOutput(spec, this.ledger) : new UdpOutput(spec, this.ledger);
  }
}
