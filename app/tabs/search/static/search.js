// The Search tab. The server draws each screen from an address; this gives its controls their effects.

import { changed, edited, linkTo, valuesOf } from "./address.js";
import { Gallery } from "./gallery.js";
import { Journey } from "./journey.js";
import { Server } from "./server.js";
import { Shortlist } from "./shortlist.js";

const TOAST_MS = 5000;

class SearchTab {
  constructor({ element, root, trigger, settings }) {
    const screen = element.querySelector("#screen");
    this.find = (selector) => element.querySelector(selector);
    this.box = this.find("#wish textarea");
    this.shortlist = new Shortlist(element, settings.collection, settings.mostCompared);
    this.gallery = new Gallery(screen, () => trigger("select"));
    this.journey = new Journey(screen, new Server(root + settings.path, settings.photoBytes), settings.addressKeys, {
      onDrawn: (drawn) => this.onDrawn(drawn),
      onFailure: (message) => this.complain(message),
    });
    element.addEventListener("click", (event) => this.onClick(event));
    screen.addEventListener("change", ({ target }) => this.change({ [target.name]: target.value }, target.dataset));
    screen.addEventListener("keydown", (event) => this.onKey(event));
    window.addEventListener("popstate", () => this.follow());
    this.listenToForm();
    if (!this.journey.place.address) this.box.focus({ preventScroll: true });
    this.follow();
  }

  listenToForm() {
    const { form } = this.box;
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.journey.rank({ q: this.box.value });
    });
    this.box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
    this.box.addEventListener("input", () => this.fitBox());
    form.querySelector("[type=file]")?.addEventListener("change", ({ target }) => {
      const [file] = target.files;
      if (file) this.journey.wait(async () => this.rank({ photo: true }, await this.journey.server.photo(file)));
      target.value = ""; // so that the same file can be chosen again
    });
  }

  /** Show what the browser's address names. A link that lists homes without comparing them shortlists them. */
  follow() {
    let { address, photo } = this.journey.bar.read();
    if (!valuesOf(address, "compare").length) {
      this.star(...valuesOf(address, "saved"));
      address = changed(address, { saved: null });
    }
    if (address || this.find(".screen")) this.type(valuesOf(address, "q").at(-1) ?? "");
    this.journey.go({ address, photo }, { replace: true });
  }

  onDrawn(drawn) {
    const { address, photo } = this.journey.place;
    for (const link of drawn.querySelectorAll("a[data-change]")) link.href = linkTo(edited(address, link.dataset));
    for (const picture of drawn.querySelectorAll("img.own-photo")) picture.src = `data:image/jpeg;base64,${photo}`;
    this.shortlist.remove(...JSON.parse(drawn.dataset.missing)); // which also draws the stars
    this.gallery.placeViewer();
    this.complain("");
    this.find("#announcement").textContent = drawn.querySelector("h2, .notice")?.textContent ?? "";
  }

  onClick(event) {
    const control = event.target.closest("a, button");
    if (!control || (control.href && (event.ctrlKey || event.metaKey || event.shiftKey))) return;
    const { dataset } = control;
    if (dataset.action) this[dataset.action](control);
    else if (dataset.star) this.toggleStar(dataset.star);
    else if (dataset.picture) this.showPicture(dataset);
    else if (dataset.step) this.gallery.step(Number(dataset.step));
    else if (dataset.rank) this.rank(JSON.parse(dataset.rank));
    else if (dataset.change || dataset.add || dataset.remove) this.edit(dataset);
    else return;
    event.preventDefault();
  }

  onKey({ key, altKey, target }) {
    if (key === "Escape") this.find(".back")?.click();
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by && !altKey && !target.matches("select")) this.gallery.step(by);
  }

  rank(changes, photo) {
    this.type(changes.q ?? "");
    return this.journey.rank(changes, photo);
  }

  /** See `edited` for what a control's dataset holds. `replace` and `focus` are as in `Journey.go`. */
  edit(dataset) {
    const { address, photo } = this.journey.latest;
    const options = { replace: "replace" in dataset, focus: dataset.focus ?? dataset.key };
    return this.journey.go({ address: edited(address, dataset), photo }, options);
  }

  change(changes, options = {}) {
    return this.edit({ change: JSON.stringify(changes), ...options });
  }

  async showPicture(dataset) {
    if (this.gallery.model) await this.change({ solid: null }, { replace: true });
    this.gallery.show(dataset);
  }

  star(...ids) {
    if (!this.shortlist.add(...ids)) this.say(`A shortlist holds ${this.shortlist.most} homes. Remove one to make room.`);
  }

  toggleStar(id) {
    if (!this.shortlist.ids.includes(id)) return this.star(id);
    this.shortlist.remove(id);
    if (!this.find(".comparison")) return;
    const saved = valuesOf(this.journey.latest.address, "saved").filter((other) => other !== id);
    this.change({ saved, compare: saved.length ? true : null }, { replace: true });
  }

  // What a control's `data-action` can name.

  compare() {
    this.change({ compare: true, saved: this.shortlist.ids, home: null, solid: null });
  }

  clearShortlist() {
    this.shortlist.set([]);
  }

  choosePhoto() {
    this.find("#wish [type=file]").click();
  }

  unfold(control) {
    const folded = control.previousElementSibling;
    folded.classList.remove("folded");
    folded.focus({ preventScroll: true });
    control.remove();
  }

  async copyLink() {
    const link = linkTo(this.journey.place.address);
    try {
      await navigator.clipboard.writeText(link);
      this.say("Link copied.");
    } catch {
      prompt("Copy this link:", link); // a page without HTTPS, or in a frame, may not use the clipboard
    }
  }

  type(text) {
    this.box.value = text;
    this.fitBox();
  }

  fitBox() {
    this.box.style.height = "";
    if (this.box.scrollHeight > this.box.clientHeight) this.box.style.height = `${this.box.scrollHeight + 2}px`;
  }

  say(text) {
    const toast = this.find(".toast");
    toast.textContent = text;
    clearTimeout(this.fading);
    this.fading = setTimeout(() => (toast.textContent = ""), TOAST_MS);
  }

  /** The screen stays as it was. */
  complain(text) {
    const failure = this.find("#failure");
    failure.textContent = text;
    if (text) failure.scrollIntoView({ block: "nearest" });
  }
}

export function start(host) {
  new SearchTab(host);
}
