// The Review tab's frame: sign-in, the three views, messages and the keyboard.

import { keep, recall } from "../../static/storage.js";
import { AgreementView } from "./agreement.js";
import { all, on, onSubmit, partsOf } from "./dom.js";
import { PhotosView } from "./photos.js";
import { SearchView } from "./search.js";
import { Server, STATUS } from "./server.js";

const MESSAGE_MS = 2000;
const SUMMARY_MS = 15_000;
const PREFERENCES = "roomlens-review";
const VIEWS = { photos: PhotosView, search: SearchView, agreement: AgreementView };
const COOKIE_REFUSED = "The browser refused the sign-in cookie. Open this page in its own tab.";

class Shell {
  /** How many actions are running or in line. */
  waiting = 0;
  /** The view on screen, or null without a reviewer. */
  current = null;
  #turn = Promise.resolve();
  #blind = Boolean(recall(PREFERENCES)?.blind);

  constructor(root, server) {
    Object.assign(this, { root, server, parts: partsOf(root), asked: JSON.parse(root.dataset.asked) });
    const { unlock, signIn, signOut, exportAll } = this.parts;
    onSubmit(unlock, (fields) => this.run(() => this.unlock(fields)));
    onSubmit(signIn, (fields) => this.run(() => this.signIn(fields)));
    signOut.addEventListener("click", () => this.run(() => this.signOut()));
    exportAll.addEventListener("click", () => this.run(() => this.download()));
    on(root, "click", "[data-go]", (tab) => this.go(tab.dataset.go));
    document.addEventListener("keydown", (event) => this.onKey(event));
    document.addEventListener("scroll", () => this.visible && this.current?.onScroll?.());
    // Nothing is fetched until the tab is opened, and opening it again finds photos sent meanwhile.
    let shown = false;
    new ResizeObserver(() => {
      if (this.visible && !shown) this.run(() => this.enter());
      shown = this.visible;
    }).observe(root);
  }

  get visible() {
    return this.root.offsetWidth > 0;
  }

  /** Whether the reviewer has chosen blind mode. Only they change that. */
  get blind() {
    return this.#blind;
  }

  set blind(blind) {
    this.#blind = blind;
    keep(PREFERENCES, { blind });
  }

  /** Actions run one at a time, in the order asked. */
  run(action) {
    this.root.setAttribute("aria-busy", ++this.waiting > 0);
    this.#turn = this.#turn
      .then(action)
      .catch((error) => this.fail(error))
      .finally(() => this.root.setAttribute("aria-busy", --this.waiting > 0));
  }

  fail(error) {
    const signedOut = error.status === STATUS.signedOut && this.current;
    if (signedOut || error.status === STATUS.anotherReviewer) this.askWho();
    this.say(signedOut ? "Your session ended. Sign in again, and carry on where you were." : error.message, Infinity);
    this.parts.message.toggleAttribute("data-error", true);
  }

  say(text, milliseconds = MESSAGE_MS) {
    const { message } = this.parts;
    clearTimeout(this.fading);
    message.textContent = text;
    message.removeAttribute("data-error");
    if (Number.isFinite(milliseconds)) this.fading = setTimeout(() => (message.textContent = ""), milliseconds);
  }

  focus() {
    if (this.visible) this.root.focus({ preventScroll: true });
  }

  async enter() {
    const { mode, name, reason } = await this.server.ask("/session");
    this.parts.reason.textContent = reason ?? "";
    if (mode === "off" || mode === "locked") return this.showScreen(mode);
    if (!name) return this.askWho();
    if (name !== this.server.reviewer) {
      const markup = (view) => this.root.querySelector(`[data-view=${view}]`).content.firstElementChild;
      const build = ([view, View]) => [view, new View(this, document.importNode(markup(view), true))];
      this.views = Object.fromEntries(Object.entries(VIEWS).map(build));
      this.view = "photos";
      this.parts.name.textContent = this.server.reviewer = name;
    }
    await this.draw(this.view);
  }

  go(view, prepare) {
    this.run(() => this.draw(view, prepare));
  }

  async draw(view, prepare = (target) => target.open()) {
    await prepare(this.views[view]);
    this.showScreen("desk");
    Object.assign(this, { view, current: this.views[view] });
    for (const tab of all(this.root, "[data-go]")) tab.setAttribute("aria-current", tab.dataset.go === view);
    this.parts.view.replaceChildren(this.current.node);
    this.current.reveal?.();
    this.focus();
  }

  showScreen(name) {
    for (const screen of all(this.root, "[data-screen]")) screen.hidden = screen.dataset.screen !== name;
    if (name !== "desk") this.parts.view.replaceChildren();
    this.current = null;
    this.say("");
  }

  askWho() {
    const { signIn } = this.parts;
    if (!signIn.hidden) return; // keep what is being typed
    this.showScreen("sign-in");
    signIn.elements.name.value = this.server.reviewer;
    signIn.elements.blind.checked = this.blind;
    signIn.elements.name.focus({ preventScroll: true });
  }

  async unlock(fields) {
    await this.server.post("/unlock", fields);
    this.parts.unlock.reset();
    await this.enter();
    if (!this.parts.unlock.hidden) throw new Error(COOKIE_REFUSED);
  }

  async signIn({ blind, ...credentials }) {
    if ((await this.server.ask("/session")).mode === "locked") return this.showScreen("locked");
    await this.server.post("/sign-in", credentials);
    this.blind = Boolean(blind);
    await this.enter();
    if (!this.current) throw new Error(COOKIE_REFUSED);
    this.parts.signIn.reset();
  }

  async signOut() {
    await this.server.post("/sign-out");
    this.parts.name.textContent = this.server.reviewer = "";
    this.askWho();
  }

  async download() {
    const response = await this.server.post("/export");
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: response.headers.get("X-File-Name") }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
    this.say(response.headers.get("X-Summary"), SUMMARY_MS);
    this.focus();
  }

  onKey(event) {
    const { target } = event;
    const shortcut = event.metaKey || (event.ctrlKey && !event.altKey); // AltGr, which types [ and ], is Ctrl+Alt
    if (!this.current || !this.visible || shortcut || !(target === document.body || this.root.contains(target))) return;
    if (event.key === "Escape") return this.focus();
    if (target.matches("input:not([type]), select") || (event.key === "Enter" && target.matches("button, summary"))) return;
    if (event.altKey && !event.ctrlKey && event.key.startsWith("Arrow")) return; // the browser's back and forward
    if (event.repeat && !event.key.startsWith("Arrow")) return; // a held key would judge what no one has looked at
    if (this.current.press?.(event.key.length === 1 ? event.key.toLowerCase() : event.key)) event.preventDefault();
  }
}

export function start({ element, root, settings }) {
  new Shell(element.querySelector(".rv"), new Server(root + settings.routes));
}
