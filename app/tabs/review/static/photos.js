// The queue of photos. It is fetched whole, so moving on costs the same however long it is.

const STATUSES = {
  todo: "For me to judge",
  untouched: "Judged by no one",
  skipped: "Skipped by me",
  mine: "Judged by me",
  disputed: "Disputed: to settle",
  agreed: "Agreed",
  settled: "Settled",
  incomplete: "An axis unanswered",
  all: "All photos",
};
const PREFETCHED = 2;
const NO_FILTERS = { status: "todo", facility: null, axis: null, disagreement: null };
const pictureOf = (photo) => address(`/photos/${photo}/picture`);

class PhotosView {
  constructor(shell, blind) {
    this.shell = shell;
    this.selection = { ...NO_FILTERS, blind };
    Object.assign(this, { photos: [], position: 0, done: [], form: null, cell: null });
    this.filters = h("div.rv-filters");
    this.body = h("div");
    this.node = h("section", {}, this.filters, this.body);
  }

  /** Coming back to the view finds new photos, but keeps the one in hand and any half-made answers. */
  async open() {
    if (!this.form) return this.load({});
    if (this.cell) return;
    const { photos } = await api("/queue", this.selection);
    this.photos = [...new Set([...this.photos.slice(0, this.position + 1), ...photos])];
    this.drawFilters();
  }

  async load(changes) {
    const selection = { ...this.selection, ...changes };
    if (selection.blind && !VOCABULARY.blindStatuses.includes(selection.status)) selection.status = "todo";
    const { photos, stored } = await api("/queue", selection);
    Object.assign(this, { selection, photos, stored, cell: null });
    this.shell.remember("blind", selection.blind);
    await this.show(0);
  }

  async loadCell(title, photos) {
    this.selection = { ...NO_FILTERS, status: "all", blind: false };
    Object.assign(this, { photos, stored: photos.length, cell: title });
    await this.show(0);
  }

  async show(position) {
    const photo = this.photos[position];
    let form = null;
    if (photo) {
      const picture = h("img", { src: pictureOf(photo), alt: "The photo to judge" });
      const asked = api(`/photos/${photo}/card`, { blind: this.selection.blind });
      const [card] = await Promise.all([asked, picture.decode().catch(() => (picture.alt = "This picture did not load"))]);
      const settling = card.status === "settled" || (card.status === "disputed" && this.selection.status === "disputed");
      form = new AnswerForm(card, settling, () => this.drawForm());
      this.picture = picture;
      this.ahead = this.photos.slice(position + 1, position + 1 + PREFETCHED).map((id) => h("img", { src: pictureOf(id) }));
    }
    Object.assign(this, { position, form });
    this.drawFilters();
    fill(this.body, form ? this.workspace() : this.ending());
    if (form) this.drawForm();
    this.shell.focus();
  }

  async confirm() {
    const { form } = this;
    const missing = form.unanswered();
    if (missing) {
      form.active = missing.key;
      this.drawForm();
      throw new Error(`${missing.title} needs an answer.`);
    }
    const how = form.settling ? "settle" : form.card.blind ? "blind" : "open";
    await this.save("judge", { answers: form.answers(), note: form.note, how }, form.settling ? "Settled." : "Saved.");
  }

  async save(action, body, message) {
    const photo = this.form.card.id;
    const { id } = await api(`/photos/${photo}/${action}`, body);
    this.done.push({ photo, target: id });
    await this.show(this.position + 1);
    this.shell.say(message);
  }

  async undo() {
    if (!this.done.length) throw new Error("There is nothing to undo.");
    const { photo, target } = this.done.at(-1);
    await api(`/photos/${photo}/undo`, { target });
    this.done.pop();
    if (!this.photos.includes(photo)) this.photos.splice(this.position, 0, photo);
    await this.show(this.photos.indexOf(photo));
    this.shell.say("Undone.");
  }

  actions() {
    const always = {
      u: () => this.undo(),
      b: () => this.load({ blind: !this.selection.blind }),
      "[": () => this.show(Math.max(this.position - 1, 0)),
    };
    const onPhoto = {
      Enter: () => this.confirm(),
      s: () => this.save("skip", {}, "Skipped."),
      "]": () => this.show(this.position + 1),
    };
    return this.form ? { ...always, ...onPhoto } : always;
  }

  press(key) {
    if (this.shell.waiting) return false; // a second Enter or click must not land on the next photo
    const action = this.actions()[key];
    if (action) this.shell.run(action);
    else if (this.form && key === "n") this.noteBox.focus();
    else if (this.form?.press(key)) this.drawForm();
    else return false;
    return true;
  }

  drawFilters() {
    const { selection } = this;
    const change = (changes) => this.shell.run(() => this.load(changes));
    const menu = (label, key, options) =>
      select(label, options, selection[key] ?? "", (value) => change({ [key]: value || null }));
    const statuses = Object.entries(STATUSES).filter(([key]) => !selection.blind || VOCABULARY.blindStatuses.includes(key));
    const facilities = QUESTIONS.main.options.map(({ value, label }) => [value, capital(label)]);
    const axes = Object.entries(VOCABULARY.tasks).map(([key, { title }]) => [key, title]);
    const menus = [
      menu("Show", "status", statuses),
      !selection.blind && [
        menu("Facility", "facility", [["", "Any"], ...facilities]),
        menu("Axis", "axis", [["", "Any"], ...axes]),
        menu("Disagreement", "disagreement", [["", "Any or none"], ["people", "Between people"], ["model", "Model against people"]]),
      ],
    ];
    const blind = button("", "Blind", () => this.press("b"), "B");
    blind.setAttribute("aria-pressed", selection.blind);
    blind.title = "Hide the model and other people. Only blind judgements count in alpha.";
    fill(
      this.filters,
      this.cell ? [h("strong.rv-cell", {}, this.cell), button("", "Back to my queue", () => change(NO_FILTERS))] : [menus, blind],
      this.form && h("span.rv-progress", {}, `${this.position + 1} of ${this.photos.length.toLocaleString("en")}`),
    );
  }

  workspace() {
    const { form } = this;
    this.rows = h("div.rv-questions");
    this.help = h("div.rv-definition");
    this.noteBox = h("input.rv-note", {
      value: form.note,
      maxlength: VOCABULARY.limits.note,
      placeholder: "Note (N)",
      "aria-label": "Note",
      oninput: () => (form.note = this.noteBox.value),
      onkeydown: (event) => event.key === "Enter" && !event.isComposing && this.press("Enter"),
    });
    const keys = [["0–9", "answer"], ["↑ ↓", "question"], ["← →", "change"], ["[ ]", "browse"]];
    return h(
      "div.rv-workspace",
      { "data-photo": form.card.id },
      h("figure.rv-stage", {}, this.picture, this.caption(form.card)),
      h(
        "div.rv-panel",
        {},
        this.rows,
        h(
          "div.rv-actions",
          {},
          button(".rv-primary", form.settling ? "Settle" : "Confirm", () => this.press("Enter"), "Enter"),
          button("", "Skip", () => this.press("s"), "S"),
          button("", "Undo", () => this.press("u"), "U"),
          this.noteBox,
        ),
        h("p.rv-keys", {}, keys.map(([key, use]) => h("span", {}, h("kbd", {}, key), ` ${use}`))),
      ),
      this.help,
    );
  }

  caption(card) {
    if (card.blind) {
      const seen = "You have seen other answers for this photo, so yours will not count as blind.";
      return h("figcaption", {}, card.seen ? seen : "Blind: the model, other people and the file's name are hidden.");
    }
    const names = card.votes.map((vote) => vote.annotator).join(", ");
    const notes = [...card.votes, card.settlement].filter((each) => each?.note);
    return h(
      "figcaption",
      {},
      h("span.rv-badge", { "data-status": card.status }, card.status),
      h("strong", {}, card.name),
      names && h("span", {}, `judged by ${names}`),
      card.settlement && h("span", {}, `settled by ${card.settlement.annotator}`),
      notes.map(({ annotator, note }) => h("q", {}, h("b", {}, `${annotator}: `), note)),
    );
  }

  drawForm() {
    const hadFocus = this.rows.contains(document.activeElement);
    fill(this.rows, this.form.rows());
    fill(this.help, this.form.definition());
    if (hadFocus) this.shell.focus();
  }

  ending() {
    const again = button("", "Look again", () => this.shell.run(() => this.load(this.cell ? NO_FILTERS : {})));
    const buttons = h("div.rv-actions", {}, again, this.done.length > 0 && button("", "Undo", () => this.press("u"), "U"));
    if (!this.stored) {
      const how = ["Score photos on the Photos tab and send them here, or run ", h("code", {}, "roomlens review add FOLDER"), "."];
      return notice("No photos to review yet", h("p", {}, how), buttons);
    }
    const title = this.photos.length ? "That was the last one" : "No photos here";
    return notice(title, h("p", {}, "Choose another filter, or see under Agreement what is left to settle."), buttons);
  }
}
