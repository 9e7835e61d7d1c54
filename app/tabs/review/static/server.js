// The Review tab's own routes. An error has the response's `status`, unless there was none.

export class Server {
  /** The name that this tab shows. The server refuses to act under any other. */
  reviewer = "";

  constructor(base) {
    this.base = base;
  }

  address(route) {
    return this.base + route;
  }

  async post(route, body = {}) {
    const headers = { "Content-Type": "application/json", "X-Reviewer": encodeURIComponent(this.reviewer) };
    const response = await fetch(this.address(route), { method: "POST", headers, body: JSON.stringify(body) }).catch(() => {
      throw new Error("The server did not answer. Try again: nothing is saved twice.");
    });
    if (response.ok) return response;
    const { detail } = await response.json().catch(() => ({}));
    const message = typeof detail === "string" ? detail : `The server refused that (${response.status}).`;
    throw Object.assign(new Error(message), { status: response.status });
  }

  async ask(route, body) {
    return (await this.post(route, body)).json();
  }
}

export const STATUS = { signedOut: 401, settled: 409, removed: 410, anotherReviewer: 412 };

/** A refusal changed nothing. After any other error, the request may have been carried out. */
export const isRefusal = (error) => error.status >= 400 && error.status < 500;
