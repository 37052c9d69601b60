import { API_KEY, TOOLS } from "./tools.js";

export const CONNECTIONS = 16;

const CLIENT = { name: "bench", version: "1.0.0" };
export const INITIALIZE = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: CLIENT };
const HEADERS = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
  authorization: `Bearer ${API_KEY}`,
};
let lastId = 0;

async function post(pool, headers, message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  const response = await pool.request({
    path: "/mcp",
    method: "POST",
    headers: { ...HEADERS, ...headers },
    body,
  });
  const text = await response.body.text();
  if (response.statusCode >= 300) throw new Error(`HTTP ${response.statusCode}: ${text}`);
  return { headers: response.headers, text };
}

/** Each returns a function that sends one request, as a client of that era would. */
export const CLIENTS = {
  async "2026-07-28"(pool) {
    const _meta = {
      "io.modelcontextprotocol/protocolVersion": "2026-07-28",
      "io.modelcontextprotocol/clientInfo": CLIENT,
      "io.modelcontextprotocol/clientCapabilities": {},
    };
    return (method, params) => {
      const headers = { "mcp-protocol-version": "2026-07-28", "mcp-method": method, "mcp-name": params.name };
      return post(pool, headers, { id: ++lastId, method, params: { ...params, _meta } });
    };
  },
  async 2025(pool) {
    const opened = await post(pool, {}, { id: ++lastId, method: "initialize", params: INITIALIZE });
    const headers = {
      "mcp-protocol-version": "2025-06-18",
      "mcp-session-id": opened.headers["mcp-session-id"],
    };
    await post(pool, headers, { method: "notifications/initialized" });
    return (method, params) => post(pool, headers, { id: ++lastId, method, params });
  },
};

function expectIn(reply, wanted) {
  if (!reply.text.includes(wanted)) throw new Error(`Expected ${wanted} in: ${reply.text.slice(0, 300)}`);
  return reply;
}

/** Every reply is checked, so that a quick error cannot pass for a quick answer. */
export const REQUESTS = {
  async call(send) {
    const text = `hello ${lastId}`;
    return expectIn(await send("tools/call", { name: "echo", arguments: { text } }), `"text":"${text}"`);
  },
  list: async (send) => expectIn(await send("tools/list", {}), `"name":"${TOOLS.at(-1).name}"`),
};

/** Does something `count` times, on so many connections at once. */
export async function repeat(count, action, connections = CONNECTIONS) {
  let started = 0;
  const work = async () => {
    while (started++ < count) await action();
  };
  await Promise.all(Array.from({ length: connections }, work));
}
