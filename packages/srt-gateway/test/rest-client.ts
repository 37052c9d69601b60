/** Makes JSON requests to a gateway, and gives each reply as `{ status, body }`. */
export function restClient(url, token?) {
  return async (method, path, body?) => {
    const headers = token === undefined ? {} : { authorization: `Bearer ${token}` };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, body: isJson ? JSON.parse(text) : text };
  };
}

export async function logIn(url, password, user = "admin") {
  const { status, body } = await restClient(url)("POST", "/api/login", { login: { user, password } });
  if (status !== 200) throw new Error(`The login failed: ${JSON.stringify(body)}`);
  return Object.assign(restClient(url, body.token), { token: body.token });
}
