export { createAlias, deleteAlias, updateAlias } from "./aliases.ts";
export { copyRoute } from "./copy-route.ts";
export { createEndpoint, deleteEndpoint, reorderSources, updateEndpoint } from "./endpoints.ts";
export { inParts } from "./in-parts.ts";
export { disconnectPeer, restartRoute, startRoute, stopRoute, switchSource } from "./operate.ts";
export { revokeLinks } from "./revoke-links.ts";
export { clearProtection, createRoute, deleteRoute, updateRoute } from "./routes.ts";
export { setEndpoints } from "./set-endpoints.ts";
export { createTag, deleteTag, renameTag } from "./tags.ts";
