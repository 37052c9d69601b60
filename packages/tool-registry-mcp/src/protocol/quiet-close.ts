import { Server } from "@modelcontextprotocol/server";

/**
 * The SDK makes an error whenever a server closes, which a stateless one does after each request. The stack of that
 * error tells nothing, and taking it would be a twentieth of the call.
 */
export class QuietlyClosingServer extends Server {
  protected override _onclose(): void {
    const { onclose } = this;
    const { stackTraceLimit } = Error;
    // The SDK calls this as soon as it has its error, before any code of the program's.
    this.onclose = () => {
      Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
      this.onclose = onclose;
      onclose?.();
    };
    Reflect.set(Error, "stackTraceLimit", 0);
    try {
      super._onclose();
    } finally {
      Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
    }
  }
}
