// The starred homes. They belong to the browser, not to an address, so no Back, reload or error can undo them.

import { keep, recall } from "../../static/storage.js";

export class Shortlist {
  /** `tab` holds the stars and the bar. Catalogues served at one address are told apart by `collection`. */
  constructor(tab, collection, most) {
    Object.assign(this, { tab, most, key: `roomlens-shortlist-${collection}`, lastSet: [] });
    window.addEventListener("storage", () => this.draw()); // changed in another window
  }

  get ids() {
    return recall(this.key) ?? this.lastSet;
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
    this.lastSet = ids;
    keep(this.key, ids);
    this.draw();
  }

  draw() {
    const { ids } = this;
    for (const star of this.tab.querySelectorAll("[data-star]")) {
      const starred = ids.includes(star.dataset.star);
      star.setAttribute("aria-pressed", starred);
      star.textContent = starred ? "★ Shortlisted" : "☆ Shortlist";
    }
    const bar = this.tab.querySelector(".shortlist");
    bar.hidden = !ids.length;
    bar.querySelector("span").textContent = `${ids.length} shortlisted`;
  }
}
