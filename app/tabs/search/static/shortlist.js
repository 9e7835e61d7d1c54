// The starred homes. They belong to the browser, not to an address, so no Back, reload or error can undo them.

import { keep, recall } from "../../static/storage.js";

export class Shortlist {
  /** `tab` holds the stars and the bar. Catalogues served at one address are told apart by `collection`. */
  constructor(tab, collection, most) {
    Object.assign(this, { tab, most, key: `roomlens-shortlist-${collection}` });
    this.load();
    window.addEventListener("storage", ({ key }) => key === this.key && this.load()); // from another window
  }

  load() {
    this.ids = recall(this.key) ?? [];
    this.draw();
  }

  /** False if there was no room for all of them. */
  add(...ids) {
    const all = [...new Set([...this.ids, ...ids])];
    this.set(all.slice(0, this.most));
    return all.length <= this.most;
  }

  remove(...ids) {
    this.set(this.ids.filter((id) => !ids.includes(id)));
  }

  set(ids) {
    this.ids = ids;
    keep(this.key, ids);
    this.draw();
  }

  draw() {
    for (const star of this.tab.querySelectorAll("[data-star]")) {
      const starred = this.ids.includes(star.dataset.star);
      star.setAttribute("aria-pressed", starred);
      star.textContent = starred ? "★ Shortlisted" : "☆ Shortlist";
    }
    const bar = this.tab.querySelector(".shortlist");
    bar.hidden = !this.ids.length;
    bar.querySelector("span").textContent = `${this.ids.length} shortlisted`;
  }
}
