import type { Route } from "./route.ts";

export interface Tag {
  id: string;
  name: string;
  createdAt: string;
  updatedAt: string;
}

/** A name for a network interface, and which of its addresses endpoints bind. */
export interface AliasSettings {
  name: string | null;
  sysName: string;
  /** An address, perhaps with its prefix length, or `NO_ADDRESS` for whichever the interface has. */
  ip: string;
  enabled: boolean;
}

export interface Alias extends AliasSettings {
  id: string;
  createdAt: string;
  updatedAt: string;
}

export const NO_ADDRESS = "-";

/** Everything that is stored, by id. An edit replaces a record and never changes it, so identity tells what changed. */
export interface Config {
  /** Rises with each change. */
  revision: number;
  routes: Map<string, Route>;
  tags: Map<string, Tag>;
  aliases: Map<string, Alias>;
}

export const byId = <Item extends { id: string }>(items: Item[]) =>
  new Map(items.map((item) => [item.id, item]));
