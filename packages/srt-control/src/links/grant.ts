/** What a signed link lets its holder do, until `expiresAt`. `maker` is the id of the caller whom it was made for. */
export type Grant = { routeId: string; expiresAt: number } & (
  | { kind: "play"; destinationId: string; generation: number }
  | { kind: "preview"; maker?: string | undefined }
  | {
      kind: "download";
      destinationId: string;
      name: string;
      node?: string | undefined;
      maker?: string | undefined;
    }
);

export type GrantOf<Kind extends Grant["kind"]> = Extract<Grant, { kind: Kind }>;

const UUID = /^([\da-f]{8})-([\da-f]{4})-([\da-f]{4})-([\da-f]{4})-([\da-f]{12})$/;
const HEX_UUID = /^(.{8})(.{4})(.{4})(.{4})/;

function pack(text = ""): string {
  if (UUID.test(text)) return `u${Buffer.from(text.replaceAll("-", ""), "hex").toString("base64url")}`;
  return /^\w*$/.test(text) ? `t${text}` : `b${Buffer.from(text).toString("base64url")}`;
}

function unpack(part: string): string {
  const bytes = Buffer.from(part.slice(1), "base64url");
  if (part.startsWith("u")) return bytes.toString("hex").replace(HEX_UUID, "$1-$2-$3-$4-");
  return part.startsWith("t") ? part.slice(1) : bytes.toString();
}

/** A grant as a part of a URL. It is kept short, since people and models must pass it on without a slip. */
export function writeGrant(grant: Grant): string {
  const parts: (string | undefined)[] = [grant.kind, grant.routeId, Math.round(grant.expiresAt).toString(36)];
  if (grant.kind === "play") parts.push(grant.destinationId, String(grant.generation));
  if (grant.kind === "download") parts.push(grant.destinationId, grant.name, grant.node);
  if (grant.kind !== "play" && grant.maker) parts.push(...grant.maker.split(":"));
  return parts.map((part) => pack(part)).join(".");
}

/** Only for text whose signature has been checked. */
export function readGrant(text: string): Grant {
  const [kind, routeId = "", expiry = "", ...rest] = text.split(".").map(unpack);
  const [destinationId = "", detail = "", node, ...maker] = rest;
  const shared = { routeId, expiresAt: Number.parseInt(expiry, 36) };
  if (kind === "play") return { kind, ...shared, destinationId, generation: Number(detail) };
  if (kind === "download")
    return { kind, ...shared, destinationId, name: detail, node: node || undefined, maker: maker.join(":") };
  return { kind: "preview", ...shared, maker: rest.join(":") };
}
