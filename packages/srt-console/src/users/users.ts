import { request } from "../api/request.ts";
import type { User } from "../me.ts";

export const readUsers = async () => (await request<{ data: User[] }>("GET", "/users")).data;

export const updateUser = ({ id }: User, body: object) => request("PUT", `/users/${id}`, { body });
