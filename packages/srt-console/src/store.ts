import { useSyncExternalStore } from "react";

/** A value that plain functions set and components follow. */
export function createStore<Value>(initial: Value) {
  let value = initial;
  const listeners = new Set<() => void>();
  const get = () => value;

  function subscribe(listener: () => void) {
    listeners.add(listener);
    return () => listeners.delete(listener);
  }

  function set(next: Value) {
    value = next;
    for (const listener of listeners) listener();
  }

  return { get, set, useValue: () => useSyncExternalStore(subscribe, get) };
}
