type Details = Record<string, unknown>;

/** Some of the deeds that concern people, told with their object. Null leaves a deed to the report's own words. */
export function deedOf(action: string, { name, client, wall, role, tags, password }: Details): string | null {
  const named = JSON.stringify(name);
  const token = client ? `the grant ${named}` : `the token ${named}`;
  const isOnlyPassword = password !== undefined && role === undefined && tags === undefined;
  const deeds: Record<string, string> = {
    login: wall ? "signed in as a wall" : "signed in",
    logout: "signed out",
    change_password: "changed their own password",
    create_user: `added the user ${named}`,
    update_user: isOnlyPassword ? `set a new password for ${named}` : `changed the user ${named}`,
    delete_user: `removed the user ${named}`,
    create_token: client ? `let an assistant sign in, as ${named}` : `added ${token}`,
    rename_token: `renamed a ${client ? "grant" : "token"} to ${named}`,
    revoke_token: `${client ? "revoked" : "deleted"} ${token}`,
    spare_protected_route: "did not stop the route, since it is protected",
  };
  return Object.hasOwn(deeds, action) ? (deeds[action] as string) : null;
}

/** What was tried, where the name of the call does not say it. */
export const ATTEMPTS: Record<string, string> = {
  apply_routes: "apply a set of routes",
  control_routes: "start or stop many routes",
  get_connect_info: "reveal a secret",
  open_form: "open a form",
  list_users: "see the users",
  create_user: "add a user",
  update_user: "change a user",
  delete_user: "remove a user",
  create_token: "add a token",
  change_password: "change their own password",
};

/** The objects in the names of calls, where "the" before one would not do. */
const OBJECTS: Record<string, string> = {
  "route source to": "to",
  "route source": "a source",
  "slate image": "the still",
  passphrase: "a passphrase",
  "stream key": "a stream key",
  caller: "a peer",
  interface: "an interface alias",
  tag: "a tag",
  node: "a node",
  backup: "a backup",
};
const PLAIN_OBJECTS = "route|sources?|destination|test signal|protection|links";
const VERB_AND_OBJECT = new RegExp(
  `^( ?(?:tried to )?\\w+) (${Object.keys(OBJECTS).join("|")}|${PLAIN_OBJECTS})\\b( ")?`,
);

/** Makes English of a deed that is spelt like its call, such as "switched route source to". */
export const withArticle = (deed: string, isOnRoute: boolean) =>
  deed.replace(VERB_AND_OBJECT, (_, verb, object, quote = "") => {
    if (quote && object.endsWith("source")) return `${verb} the source${quote}`;
    const isAny = !quote && (object === "route" ? !isOnRoute : /^(source|destination)$/.test(object));
    return `${verb} ${OBJECTS[object] ?? `${isAny ? "a" : "the"} ${object}`}${quote}`;
  });
