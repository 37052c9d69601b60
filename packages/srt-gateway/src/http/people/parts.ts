import type { Logger, SrtToolkit } from "@patchbay/srt-toolkit";
import type { TokenStore } from "@patchbay/tokens";
import type { Door } from "../../login/door.ts";
import type { Logins } from "../../login/logins.ts";
import type { People } from "../../people/people.ts";
import type { Refusals } from "../../people/refusals.ts";
import type { UserStore } from "../../people/users.ts";

export interface PeopleParts {
  people: People;
  users: UserStore;
  logins: Logins;
  tokens: TokenStore;
  door: Door;
  refusals: Refusals;
  toolkit: SrtToolkit;
  logger: Logger;
}
