// The large picture on a home's page, and the 3D view that can take its place.

export class Gallery {
  /** `loadModel` asks Gradio to give its 3D view the model that the screen names, or none. */
  constructor(screen, loadModel) {
    Object.assign(this, { screen, loadModel, viewer: null, model: undefined });
  }

  /** Call after each redraw. The 3D view is Gradio's, so it is moved to where it is wanted. */
  placeViewer() {
    const stage = this.screen.querySelector("[data-model]");
    this.viewer ??= document.querySelector("#solid");
    if (this.viewer) (stage ?? this.screen.parentElement).append(this.viewer);
    if (stage?.dataset.model !== this.model) this.loadModel();
    this.model = stage?.dataset.model;
  }

  show({ picture, caption }) {
    const stage = this.screen.querySelector(".stage");
    Object.assign(stage.querySelector("img"), { src: picture, alt: caption });
    stage.querySelector("figcaption").textContent = caption;
    for (const thumbnail of this.thumbnails) {
      const current = thumbnail.dataset.picture === picture;
      thumbnail.setAttribute("aria-current", current);
      if (current) thumbnail.scrollIntoView({ block: "nearest", inline: "nearest" });
    }
    stage.scrollIntoView({ block: "nearest" });
  }

  step(by) {
    const { thumbnails } = this;
    const current = thumbnails.findIndex((thumbnail) => thumbnail.ariaCurrent === "true");
    if (thumbnails.length && !this.model) this.show(thumbnails.at((current + by) % thumbnails.length).dataset);
  }

  get thumbnails() {
    return [...this.screen.querySelectorAll(".thumbnails button")];
  }
}
