import { srt } from "./libsrt.ts";
import type { SrtSocket } from "./srt-socket.ts";

const ENABLE_EMPTY = 1;
const MAX_EVENTS = 256;

const epoll = srt.epollCreate();
srt.epollSet(epoll, ENABLE_EMPTY);
const handlers = new Map<number, (events: number) => void>();
const ready = new Int32Array(MAX_EVENTS * 2);

/** Calls `handler` from `dispatchEvents` for as long as one of `events` holds. */
export function watch(socket: SrtSocket, events: number, handler: (events: number) => void): void {
  handlers.set(socket.id, handler);
  srt.epollAdd(epoll, socket.id, Int32Array.of(events));
}

export function unwatch(socket: SrtSocket): void {
  if (handlers.delete(socket.id)) srt.epollRemove(epoll, socket.id);
}

export function dispatchEvents(): void {
  const count = Math.min(srt.epollWait(epoll, ready, MAX_EVENTS, 0), MAX_EVENTS);
  for (let index = 0; index < count; index++) {
    handlers.get(ready[index * 2] ?? 0)?.(ready[index * 2 + 1] ?? 0);
  }
}
