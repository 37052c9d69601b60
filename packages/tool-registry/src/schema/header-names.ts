import { type JsonSchema, subschemasOf } from "./json-schema.ts";

export const HEADER_KEYWORD = "x-mcp-header";
const HTTP_TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const TYPES: unknown[] = ["string", "integer", "boolean"];

/** The headers that an advertised schema has clients copy arguments into. Clients drop a tool with a bad one. */
export function headerNames(root: JsonSchema): string[] {
  const names: string[] = [];

  function visit(schema: JsonSchema, isField: boolean): void {
    const name = schema[HEADER_KEYWORD];
    if (name !== undefined) {
      const subject = `${HEADER_KEYWORD} ${JSON.stringify(name)}`;
      if (typeof name !== "string" || !HTTP_TOKEN.test(name)) throw new Error(`${subject} is no header name`);
      if (names.includes(name.toLowerCase())) throw new Error(`${subject} is used twice`);
      if (!isField || !TYPES.includes(schema.type)) {
        throw new Error(
          `${subject} must be on a string, integer or boolean field, outside any array or union`,
        );
      }
      names.push(name.toLowerCase());
    }
    const fields = Object.values(schema.properties ?? {});
    for (const child of subschemasOf(schema)) visit(child, isField && fields.includes(child));
  }

  visit(root, true);
  return names;
}
