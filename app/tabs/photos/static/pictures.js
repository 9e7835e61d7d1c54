// Previews, and the spotlight that shows where the model looked for a piece of evidence.

export class Pictures {
  #previews = new Map(); // photo: a promise of its address
  #pointedAt = null;

  constructor(server, report) {
    Object.assign(this, { server, report });
    // A tap moves the focus, which stays; only a mouse also leaves.
    for (const event of ["mouseover", "focusin"]) report.addEventListener(event, ({ target }) => this.#point(target));
    for (const event of ["mouseleave", "focusout"]) report.addEventListener(event, () => this.#point(report));
  }

  /** Fills the pictures within `elements`, and frees those of photos that are no longer on the page. */
  update(elements) {
    for (const image of elements.flatMap((element) => [...element.querySelectorAll("[data-preview]")])) {
      const photo = image.dataset.preview;
      if (!this.#previews.has(photo)) this.#previews.set(photo, this.server.objectUrl(`/photos/${photo}/preview`));
      this.#previews.get(photo).then((address) => (image.src = address), () => this.#previews.delete(photo));
    }
    const shown = new Set([...this.report.children].map((child) => child.dataset.photo));
    for (const [photo, address] of this.#previews) {
      if (!shown.has(photo) && this.#previews.delete(photo)) address.then(URL.revokeObjectURL, () => {});
    }
  }

  async #point(target) {
    const evidence = target.closest(".photo-evidence");
    if (evidence === this.#pointedAt) return;
    this.#pointedAt = evidence;
    this.report.querySelector(".photo-spotlight")?.remove();
    if (!evidence) return;
    const card = evidence.closest(".photo-card");
    const path = `/photos/${card.dataset.photo}/spotlight/${evidence.dataset.part}`;
    const src = await this.server.objectUrl(path).catch(() => null);
    if (!src || evidence !== this.#pointedAt) return URL.revokeObjectURL(src);
    const alt = `Where the model looked for: ${evidence.textContent}`;
    const veil = Object.assign(new Image(), { src, alt, className: "photo-spotlight" });
    veil.onload = () => URL.revokeObjectURL(src);
    this.report.querySelector(".photo-spotlight")?.remove();
    card.querySelector("[data-preview]").after(veil);
  }
}
