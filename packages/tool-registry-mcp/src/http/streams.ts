export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function isEventStream(response: Response): boolean {
  return response.headers.get("content-type") === "text/event-stream";
}

interface Watch {
  /** Ends the stream. */
  signal?: AbortSignal;
  /** When it ends at the latest, in milliseconds since 1970. */
  until?: number;
  /** Called once the stream is over, whichever side ended it. */
  onEnd?(): void;
}

/** Passes a long-lived event stream on, with a hold on its end. */
export function watchStream(response: Response, { signal, until, onEnd }: Watch): Response {
  const reader = (response.body as ReadableStream<Uint8Array>).getReader();
  const end = () => void reader.cancel();
  signal?.addEventListener("abort", end);
  if (signal?.aborted) end();
  const timer = until ? setTimeout(end, Math.min(until - Date.now(), LONGEST_TIMER_MS)) : undefined;

  function finish(): void {
    clearTimeout(timer);
    signal?.removeEventListener("abort", end);
    onEnd?.();
  }
  reader.closed.then(finish, finish);

  const body = new ReadableStream({
    // Proxies hold back the headers until some of the body comes.
    start: (controller) => controller.enqueue(Buffer.from(": open\n\n")),
    async pull(controller) {
      const { done, value } = await reader.read();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: end,
  });
  return new Response(body, { headers: response.headers });
}
