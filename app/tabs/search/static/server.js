// The tab's two requests. Each ends the one before it, so the server drops work that nobody waits for.

export class Server {
  constructor(url, photoBytes) {
    Object.assign(this, { url, photoBytes, request: null });
  }

  /** A screen's HTML, which may be that of a problem. */
  async screen({ address, photo }) {
    const response = await this.post("screen", JSON.stringify({ query: address, photo }), "application/json");
    if (!response.ok && response.status !== 400) throw refusal(response);
    return response.text();
  }

  /** The file as a small JPEG, in Base64. */
  async photo(file) {
    const unusable = (cause) => new Error(`Cannot use ${file.name}: ${cause}`);
    if (file.size > this.photoBytes) throw unusable(`the file is over the limit of ${this.photoBytes / 1e6} MB.`);
    const response = await this.post("photo", file, "application/octet-stream");
    if (response.status === 400) throw unusable(await response.text());
    if (!response.ok) throw refusal(response);
    return response.text();
  }

  abort() {
    this.request?.abort();
  }

  async post(route, body, type) {
    this.abort();
    const { signal } = (this.request = new AbortController());
    try {
      return await fetch(`${this.url}/${route}`, { method: "POST", headers: { "Content-Type": type }, body, signal });
    } catch (error) {
      throw signal.aborted ? error : new Error("The server did not answer. Try again.");
    }
  }
}

function refusal({ status }) {
  const causes = { 413: "That is too long.", 503: "The server is busy. Try again in a moment." };
  return new Error(causes[status] ?? `The server could not do that (${status}).`);
}
