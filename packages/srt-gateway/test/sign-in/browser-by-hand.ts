/** What a browser does in a sign-in, with no browser: it keeps cookies, posts forms and follows the gateway's redirects. */
export function browserByHand(origin, send = fetch) {
  const cookies = new Map();
  let page = "";

  /** Ends at a page, or at the address of the client to which it is sent. */
  async function go(url, { headers = {}, ...init } = {}) {
    const cookie = [...cookies.values()].join("; ");
    const response = await send(url, { ...init, redirect: "manual", headers: { cookie, ...headers } });
    for (const line of response.headers.getSetCookie()) cookies.set(line.split("=")[0], line.split(";")[0]);
    const text = await response.text();
    const location = response.headers.get("location");
    if (location === null) {
      if (init.method === undefined) page = String(url);
      return { status: response.status, headers: response.headers, text };
    }
    const next = new URL(location, origin);
    return next.origin === origin ? go(next) : { sentTo: next };
  }

  const post = (step, fields = {}, headers = {}) =>
    go(page + step, { method: "POST", body: new URLSearchParams(fields), headers: { origin, ...headers } });

  /** Resolves to the client's address, with the code. */
  async function approve(url, { user = "admin", password, scope = "read" }) {
    await go(url);
    await post("", { user, password });
    const { sentTo, text } = await post("/allow", { scope });
    if (!sentTo) throw new Error(`The sign-in ended on a page: ${text?.split("<main>")[1]}`);
    return sentTo;
  }

  return { go, post, approve };
}
