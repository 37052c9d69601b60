// Browsers import this file too, so it imports nothing.

/** The clients that `clientConfig` knows. */
export const CLIENTS = ["claude-code", "claude-desktop", "cursor", "vscode", "codex", "antigravity"] as const;

export type Client = (typeof CLIENTS)[number];

export interface ClientConfigOptions {
  /** One of `CLIENTS`, or its label. */
  client: Client | (string & {});
  serverName: string;
  /** The endpoint, such as http://127.0.0.1:8808/mcp. */
  url: string;
  /** Written into the config as it is. */
  token?: string;
  /** In place of `token`: the environment variable that holds it, for a config that is shared. */
  tokenEnv?: string;
}

export interface ClientConfig {
  client: Client;
  /** The client's name, as people write it. */
  label: string;
  /** Where the config goes. */
  file: string;
  language: "json" | "toml";
  text: string;
}

type Target = Omit<ClientConfigOptions, "client">;

interface Dialect {
  label: string;
  file: string;
  write(target: Target): object | string;
}

const DIALECTS: Record<Client, Dialect> = {
  "claude-code": {
    label: "Claude Code",
    file: ".mcp.json",
    write: (target) => ({
      mcpServers: { [target.serverName]: { type: "http", url: target.url, headers: headersOf(target, "") } },
    }),
  },
  "claude-desktop": {
    label: "Claude Desktop",
    file: "claude_desktop_config.json",
    write: (target) => ({ mcpServers: { [target.serverName]: stdioBridge(target) } }),
  },
  cursor: {
    label: "Cursor",
    file: "~/.cursor/mcp.json",
    write: (target) => ({
      mcpServers: { [target.serverName]: { url: target.url, headers: headersOf(target, "env:") } },
    }),
  },
  vscode: {
    label: "VS Code",
    file: ".vscode/mcp.json",
    write: (target) => ({
      servers: { [target.serverName]: { type: "http", url: target.url, headers: headersOf(target, "env:") } },
    }),
  },
  codex: { label: "Codex", file: "~/.codex/config.toml", write: codexToml },
  antigravity: {
    label: "Antigravity",
    file: "~/.gemini/config/mcp_config.json",
    write: (target) => ({
      mcpServers: {
        [target.serverName]: { type: "streamable-http", serverUrl: target.url, headers: headersOf(target) },
      },
    }),
  },
};

/** The exact config that connects one client to a server over HTTP. */
export function clientConfig({ client: typed, ...target }: ClientConfigOptions): ClientConfig {
  const client = CLIENTS.find((name) => lettersOf(name) === lettersOf(typed));
  if (!client) throw new Error(`Unknown client "${typed}". Choose from: ${CLIENTS.join(", ")}.`);
  if (!/^https?:\/\/\S+$/i.test(target.url)) throw new Error("url must start with http:// or https://.");
  if (!/^[\w-]+$/.test(target.serverName))
    throw new Error('serverName may hold only letters, digits, "_" and "-".');
  if (target.token && target.tokenEnv) throw new Error("Give token or tokenEnv, not both.");

  const { label, file, write } = DIALECTS[client];
  const config = write(target);
  if (typeof config === "string") return { client, label, file, language: "toml", text: config };
  return { client, label, file, language: "json", text: JSON.stringify(config, null, 2) };
}

function lettersOf(name: string): string {
  return name.toLowerCase().replace(/[^a-z]/g, "");
}

/** `variablePrefix` is what stands before a variable's name, in clients that expand variables. */
function headersOf(
  { token, tokenEnv }: Target,
  variablePrefix?: string,
): { Authorization: string } | undefined {
  if (!tokenEnv) return token ? { Authorization: `Bearer ${token}` } : undefined;
  if (variablePrefix === undefined)
    throw new Error("This client cannot read a token from a variable. Give token.");
  return { Authorization: `Bearer \${${variablePrefix}${tokenEnv}}` };
}

/** Claude Desktop's file takes only programs, so mcp-remote carries stdio to HTTP. */
function stdioBridge(target: Target): object {
  const authorization = headersOf(target)?.Authorization;
  const args = ["-y", "mcp-remote", target.url];
  // On Windows an argument that holds a space is split, so the header's value comes from a variable.
  if (authorization) args.push("--header", `Authorization:\${AUTH}`);
  args.push("--transport", "http-only");
  if (/^http:/i.test(target.url)) args.push("--allow-http");
  return { command: "npx", args, env: authorization && { AUTH: authorization } };
}

function codexToml({ serverName, url, token, tokenEnv }: Target): string {
  // A JSON string is a TOML string too.
  const quoted = JSON.stringify;
  const lines = [`[mcp_servers.${serverName}]`, `url = ${quoted(url)}`];
  if (token) lines.push(`http_headers = { Authorization = ${quoted(`Bearer ${token}`)} }`);
  if (tokenEnv) lines.push(`bearer_token_env_var = ${quoted(tokenEnv)}`);
  return lines.join("\n");
}
