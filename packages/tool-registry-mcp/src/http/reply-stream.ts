import type { JSONRPCMessage } from "@modelcontextprotocol/server";

// As often as the SDK's streams, so that no proxy takes a long call for a dead one.
const KEEP_ALIVE_MS = 15_000;

/** The event stream that answers one request. A web stream is dear, so one that ends at once is sent as text. */
export class ReplyStream {
  #unsent = "";
  #controller?: ReadableStreamDefaultController<Uint8Array>;
  #keepAlive?: NodeJS.Timeout;
  #hasEnded = false;

  send(message: JSONRPCMessage): void {
    this.#write(`event: message\ndata: ${JSON.stringify(message)}\n\n`);
  }

  end(): void {
    if (this.#hasEnded) return;
    this.#stop();
    this.#controller?.close();
  }

  /** What has been sent, and what will be. */
  body(): string | ReadableStream<Uint8Array> {
    if (this.#hasEnded) return this.#unsent;
    return new ReadableStream({
      start: (controller) => {
        this.#controller = controller;
        this.#keepAlive = setInterval(() => this.#write(": keepalive\n\n"), KEEP_ALIVE_MS).unref();
        if (this.#unsent) this.#write(this.#unsent);
      },
      cancel: () => this.#stop(),
    });
  }

  #write(text: string): void {
    if (this.#hasEnded) return;
    if (this.#controller) this.#controller.enqueue(Buffer.from(text));
    else this.#unsent += text;
  }

  #stop(): void {
    this.#hasEnded = true;
    clearInterval(this.#keepAlive);
  }
}
