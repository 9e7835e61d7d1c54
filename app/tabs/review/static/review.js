// The Review tab's frame: sign-in, the three views, messages and the keyboard.

const MESSAGE_MS = 2000;
const VIEW_TITLES = { photos: "Label photos", search: "Judge search", agreement: "Agreement" };

class Shell {
  constructor(root) {
    Object.assign(this, { root, name: null, views: null, waiting: 0, turn: Promise.resolve() });
    this.message = h("span.rv-message", { role: "status" });
    root.tabIndex = -1;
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
    if (!this.message.isConnected) this.root.append(this.message);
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
    this.mode = mode;
    if (mode === "off") return fill(this.root, notice("Reviewing is not available here", h("p", {}, reason)));
    if (!name) return this.drawSignIn();
    if (name !== this.name) {
      this.views = { photos: new PhotosView(this, blind), search: new SearchView(this), agreement: new AgreementView(this) };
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
    const tabs = Object.entries(VIEW_TITLES).map(([key, title]) =>
      h("button", { type: "button", "aria-current": key === view, onclick: () => this.go(key) }, title),
    );
    const bar = h(
      "div.rv-bar",
      {},
      h("nav", { "aria-label": "Review" }, tabs),
      this.message,
      h("span.rv-name", {}, this.name),
      button("", "Export", () => this.run(() => this.download())),
      button("", "Sign out", () => this.run(() => this.signOut())),
    );
    this.say("");
    fill(this.root, bar, this.current.node);
    this.focus();
  }

  drawSignIn() {
    if (this.root.querySelector(".rv-sign-in")) return; // keep what is being typed
    const field = (label, attributes) => h("label.rv-field", {}, h("span", {}, label), h("input", { required: true, ...attributes }));
    const onsubmit = (event) => {
      event.preventDefault();
      const { blind, ...credentials } = Object.fromEntries(new FormData(event.target));
      this.run(async () => {
        await api("/sign-in", credentials);
        await this.enter(Boolean(blind));
        if (!this.current) throw new Error("The browser refused the sign-in cookie. Open this page in its own tab.");
      });
    };
    const blind = h("input", { type: "checkbox", name: "blind", checked: Boolean(this.preferences.blind) });
    const form = h(
      "form.rv-sign-in",
      { onsubmit },
      h("h3", {}, this.mode === "name" ? "Who is reviewing?" : "Sign in to review"),
      h("p", {}, "Check the model's answers, judge searches, and export what people agree on. Your judgements carry your name."),
      field("Your name", { name: "name", maxlength: VOCABULARY.limits.name, autocomplete: "username" }),
      this.mode === "password" && field("Password", { name: "password", type: "password", autocomplete: "current-password" }),
      h("label.rv-check", {}, blind, "Start blind: hide the model and other people"),
      h("button.rv-button.rv-primary", {}, "Start reviewing"),
      this.message,
    );
    this.current = null;
    this.say("");
    fill(this.root, form);
    form.querySelector("input").focus({ preventScroll: true });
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

new Shell(element.querySelector(".rv"));
