import type { Token } from "@patchbay/tokens";
import { request } from "../api/request.ts";

export type OwnedToken = Token & { owner_name: string | null };

export const readTokens = async () => (await request<{ data: OwnedToken[] }>("GET", "/tokens")).data;
