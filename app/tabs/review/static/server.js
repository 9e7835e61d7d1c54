// The Review tab's own routes.

let base;

export function connect(routes) {
  base = routes;
}

export const address = (path) => base + path;

export async function post(path, body = {}) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address(path), request).catch(() => {
    throw new Error("The server did not answer, so this may not have been saved. Try again.");
  });
  if (response.ok) return response;
  const { detail } = await response.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The server refused that (${response.status}).`;
  throw Object.assign(new Error(message), { status: response.status });
}

export const api = async (path, body) => (await post(path, body)).json();
