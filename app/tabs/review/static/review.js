// The Review tab's frame: sign-in, the three views, messages and the keyboard.

import { AgreementView } from "./agreement.js";
import { fill, h, partsOf } from "./dom.js";
import { PhotosView } from "./photos.js";
import { SearchView } from "./search.js";
import { api, connect, post } from "./server.js";

const MESSAGE_MS = 2000;
const VIEWS = { photos: PhotosView, search: SearchView, agreement: AgreementView };

class Shell {
  constructor(root) {
    Object.assign(this, { root, parts: partsOf(root), name: null, views: null, waiting: 0, turn: Promise.resolve() });
    const { message, signIn, signOut, exportAll } = this.parts;
    this.message = message;
    this.tabs = root.querySelectorAll("[data-go]");
    for (const tab of this.tabs) tab.addEventListener("click", () => this.go(tab.dataset.go));
    signIn.addEventListener("submit", (event) => {
      event.preventDefault();
      this.run(() => this.signIn());
    });
    signOut.addEventListener("click", () => this.run(() => this.signOut()));
    exportAll.addEventListener("click", () => this.run(() => this.download()));
    document.addEventListener("keydown", (event) => this.onKey(event));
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

  /** Actions run one at a time, in the order asked. */
  run(action) {
    this.root.setAttribute("aria-busy", ++this.waiting > 0);
    this.turn = this.turn
      .then(action)
      .catch((error) => this.fail(error))
      .finally(() => this.root.setAttribute("aria-busy", --this.waiting > 0));
  }

  fail(error) {
    const expired = error.status === 401 && this.current;
    if (expired) this.drawSignIn();
    this.say(expired ? "Your session ended. Sign in again, and carry on where you were." : error.message, true);
  }

  say(text, isError = false) {
    clearTimeout(this.fading);
    this.message.textContent = text;
    this.message.toggleAttribute("data-error", isError);
    if (isError) this.message.scrollIntoView({ block: "nearest" });
    else this.fading = setTimeout(() => (this.message.textContent = ""), MESSAGE_MS);
  }

  focus() {
    if (this.visible) this.root.focus({ preventScroll: true });
  }

  remember(key, value) {
    this.preferences = { ...this.preferences, [key]: value };
  }

  // A frame may be refused storage, and then preferences are simply not kept.
  get preferences() {
    try {
      return JSON.parse(localStorage.getItem("roomlens-review")) ?? {};
    } catch {
      return {};
    }
  }

  set preferences(value) {
    try {
      localStorage.setItem("roomlens-review", JSON.stringify(value));
    } catch {}
  }

  async enter(blind = Boolean(this.preferences.blind)) {
    const { mode, name, reason } = await api("/session");
    if (mode === "off") {
      this.parts.reason.textContent = reason;
      return this.showScreen("off");
    }
    if (!name) return this.drawSignIn();
    if (name !== this.name) {
      const copy = (view) => document.importNode(this.root.querySelector(`[data-view=${view}]`).content.firstElementChild, true);
      this.views = Object.fromEntries(Object.entries(VIEWS).map(([view, View]) => [view, new View(this, copy(view), blind)]));
      Object.assign(this, { name, view: "photos" });
    }
    await this.draw(this.view);
  }

  go(view, prepare) {
    this.run(() => this.draw(view, prepare));
  }

  async draw(view, prepare = (target) => target.open()) {
    await prepare(this.views[view]);
    Object.assign(this, { view, current: this.views[view] });
    for (const tab of this.tabs) tab.setAttribute("aria-current", tab.dataset.go === view);
    this.parts.name.textContent = this.name;
    this.parts.name.before(this.message);
    fill(this.parts.view, this.current.node);
    this.showScreen("desk");
    this.focus();
  }

  showScreen(name) {
    for (const screen of this.root.querySelectorAll("[data-screen]")) screen.hidden = screen.dataset.screen !== name;
    this.say("");
  }

  drawSignIn() {
    const { signIn, name, view } = this.parts;
    if (!signIn.hidden) return; // keep what is being typed
    this.current = null;
    fill(name);
    fill(view);
    signIn.reset();
    signIn.elements.blind.checked = Boolean(this.preferences.blind);
    signIn.append(this.message);
    this.showScreen("sign-in");
    signIn.elements.name.focus({ preventScroll: true });
  }

  async signIn() {
    const { blind, ...credentials } = Object.fromEntries(new FormData(this.parts.signIn));
    await api("/sign-in", credentials);
    await this.enter(Boolean(blind));
    if (!this.current) throw new Error("The browser refused the sign-in cookie. Open this page in its own tab.");
    this.parts.signIn.reset();
  }

  async signOut() {
    await api("/sign-out");
    Object.assign(this, { name: null, views: null });
    this.drawSignIn();
  }

  async download() {
    const link = URL.createObjectURL(await (await post("/export")).blob());
    h("a", { href: link, download: "roomlens-reviews.zip" }).click();
    setTimeout(() => URL.revokeObjectURL(link), 60_000);
    this.focus();
  }

  onKey(event) {
    const { target } = event;
    const shortcut = event.metaKey || (event.ctrlKey && !event.altKey); // AltGr, which types [ and ], is Ctrl+Alt
    if (!this.current || !this.visible || shortcut || !(target === document.body || this.root.contains(target))) return;
    if (event.key === "Escape") return this.focus();
    if (target.matches("input, select") || (event.key === "Enter" && target.matches("button"))) return;
    if (event.altKey && !event.ctrlKey && event.key.startsWith("Arrow")) return; // the browser's back and forward
    if (event.repeat && !event.key.startsWith("Arrow")) return; // a held key would judge what no one has looked at
    if (this.current.press(event.key.length === 1 ? event.key.toLowerCase() : event.key)) event.preventDefault();
  }
}

export function start({ element, root, settings }) {
  connect(root + settings.routes);
  new Shell(element.querySelector(".rv"));
}
