import querystring from "node:querystring";
import { redactor, secretsIn } from "@patchbay/tool-registry";
import type { MountOptions } from "./options.ts";

const SECRET_NAME = /(key|token|secret|passw(or)?d|passphrase|credentials?|[_-]pa(t|ss))$/i;
const PASSWORD_IN_URL = /:\/\/[^\s:/@]*:([^\s/]+)@/g;
/** As in a URL's query, a connection string or a flag. */
const SETTING = /([\w-]+)=([^\s&;]+)/g;

/** The secrets inside a value that is no secret as a whole, as written and as meant. */
function secretsInside(text: string): string[] {
  const passwords = [...text.matchAll(PASSWORD_IN_URL)].map(([, password = ""]) => password);
  const named = [...text.matchAll(SETTING)].flatMap(([, name = "", value = ""]) =>
    SECRET_NAME.test(name) ? value : [],
  );
  return [...passwords, ...named].flatMap((secret) => [secret, querystring.unescape(secret)]);
}

function secretsGiven({ headers = {}, env = {}, args = [], url = "" }: MountOptions): string[] {
  const variables = Object.entries(env).filter(([, value]) => typeof value === "string");
  const isFlagged = (flag = "") => /^--[\w-]+$/.test(flag) && SECRET_NAME.test(flag);
  const values = [
    ...variables.flatMap(([name, value]) => (SECRET_NAME.test(name) ? value : secretsInside(value))),
    ...args.flatMap((value, index) => (isFlagged(args[index - 1]) ? value : secretsInside(value))),
    ...secretsInside(String(url)),
  ];
  return [...secretsIn(headers), ...values.flatMap((value) => secretsIn({ value }))];
}

/** Returns a function that copies what a server sent, without the credentials that the server was given. */
export function hidingSecrets(options: MountOptions): <Value>(value: Value) => Value {
  const secrets = secretsGiven(options);
  if (secrets.length === 0) return (value) => value;
  const redact = redactor(secrets);
  const hide = (_key: string, each: unknown) => (typeof each === "string" ? redact(each) : each);
  return (value) => value && JSON.parse(JSON.stringify(value, hide));
}
