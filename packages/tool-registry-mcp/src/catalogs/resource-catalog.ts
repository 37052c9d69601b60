import { unescape as unescapeQuery } from "node:querystring";
import { UriTemplate } from "@modelcontextprotocol/server";
import {
  assertFields,
  type Caller,
  type Fields,
  hasScopes,
  type Resource,
  type ResourceBody,
  type ResourceTemplate,
  type ToolContext,
} from "@patchbay/tool-registry";

// Matching some templates takes more than linear time.
const LONGEST_URI = 2048;
/** In a handler's file path or URL, it would lead outside what the template names. */
const PARENT_FOLDER = /(^|[/\\])\.\.([/\\]|$)/;

const SHARED = {
  name: "string",
  title: "string",
  description: "string",
  mimeType: "string",
  _meta: "object",
  scopes: "strings",
  read: "function",
} as const;
const RESOURCE: Fields<Resource> = { ...SHARED, uri: "string" };
const TEMPLATE: Fields<ResourceTemplate> = {
  ...SHARED,
  uriTemplate: "string",
  list: "function",
  complete: "any",
};

interface Found {
  mimeType?: string;
  _meta?: Record<string, unknown>;
  scopes?: readonly string[];
  read(context: ToolContext): ResourceBody | Promise<ResourceBody>;
}

/** Resources and templates, as each caller may see them. */
export class ResourceCatalog {
  readonly #resources = new Map<string, Resource>();
  readonly #templates = new Map<ResourceTemplate, UriTemplate[]>();

  constructor(items: readonly (Resource | ResourceTemplate)[]) {
    const seen = new Set<string>();
    for (const item of items) {
      const [fields, addressField] = "uri" in item ? [RESOURCE, "uri"] : [TEMPLATE, "uriTemplate"];
      assertFields(`Resource "${item.name}"`, item, fields, ["name", addressField, "read"]);
      const address = "uri" in item ? item.uri : item.uriTemplate;
      if (seen.has(unescapeQuery(address))) throw new Error(`Two resources have the address "${address}".`);
      if (!/^[a-z][a-z\d+.-]*:/i.test(address)) {
        throw new Error(`The resource address "${address}" needs a scheme, as in notes://today.`);
      }
      seen.add(unescapeQuery(address));
      if ("uri" in item) this.#resources.set(unescapeQuery(item.uri), item);
      else this.#templates.set(item, patternsOf(item.uriTemplate));
    }
  }

  resources(caller: Caller | undefined): Resource[] {
    return [...this.#resources.values()].filter((resource) => hasScopes(caller, resource));
  }

  templates(caller: Caller | undefined): ResourceTemplate[] {
    return [...this.#templates.keys()].filter((template) => hasScopes(caller, template));
  }

  has(uri: string): boolean {
    return this.#match(uri) !== undefined;
  }

  /** The first match decides, so that a looser template is no way round the scopes of a resource. */
  find(uri: string, caller: Caller | undefined): Found | undefined {
    return hasScopes(caller, { scopes: this.scopesFor(uri) }) ? this.#match(uri) : undefined;
  }

  /** A template decodes its variables, so the caller must also be let in by whatever the decoded URI names. */
  scopesFor(uri: string): readonly string[] {
    const aliases = uri.includes("%") ? [decodeWithinSegments(uri), unescapeQuery(uri)] : [];
    return [uri, ...aliases].flatMap((each) => this.#match(each)?.scopes ?? []);
  }

  #match(uri: string): Found | undefined {
    return this.#resources.get(unescapeQuery(uri)) ?? this.#matchTemplate(uri);
  }

  #matchTemplate(uri: string): Found | undefined {
    if (uri.length > LONGEST_URI) return undefined;
    for (const [template, patterns] of this.#templates) {
      const match = patterns.map((pattern) => pattern.match(uri)).find(Boolean);
      if (!match) continue;
      const variables = Object.fromEntries(
        Object.entries(match).map(([name, raw]) => [name, unescapeQuery(`${raw}`)]),
      );
      if (Object.values(variables).some((value) => PARENT_FOLDER.test(value))) continue;
      const { mimeType, _meta, scopes } = template;
      return { mimeType, _meta, scopes, read: (context) => template.read(variables, context) };
    }
    return undefined;
  }
}

/** A template's own text may be percent-encoded too. */
function patternsOf(template: string): UriTemplate[] {
  return [...new Set([template, decodeWithinSegments(template.replace(/%7[BD]/gi, encodeURI))])].map(
    (text) => new UriTemplate(text),
  );
}

/** Decodes all but the characters that end a variable. */
function decodeWithinSegments(uri: string): string {
  return unescapeQuery(uri.replace(/%(2F|2C|26)/gi, "%25$1"));
}
