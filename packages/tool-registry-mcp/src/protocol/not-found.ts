import {
  type ProtocolError,
  ProtocolErrorCode,
  ResourceNotFoundError,
  Server,
  type Transport,
} from "@modelcontextprotocol/server";
import { forClient } from "./errors.ts";
import { declaredInRequest, type Exchange } from "./exchange.ts";

/** The `data` of each such error for a 2025 client, which is the one part of it that reaches the transport as it is. */
const missing = new WeakSet<object>();

export function resourceNotFound(uri: string, request: Exchange["request"]): ProtocolError {
  const error = new ResourceNotFoundError(uri);
  if (!declaredInRequest(request)) missing.add(error.data as object);
  return forClient(error);
}

/** The SDK reports a missing resource as -32602 in every era. The 2025 protocols say -32002. */
export class LegacyAwareServer extends Server {
  override connect(transport: Transport): Promise<void> {
    if (this.getCapabilities().resources) {
      const send = transport.send.bind(transport);
      transport.send = (message, options) => {
        if (!("error" in message && missing.has(message.error.data as object))) return send(message, options);
        return send(
          { ...message, error: { ...message.error, code: ProtocolErrorCode.ResourceNotFound } },
          options,
        );
      };
    }
    return super.connect(transport);
  }
}
