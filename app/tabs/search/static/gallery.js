// The large picture on a home's page, and the 3D view that can take its place.

export class Gallery {
  /** `loadModel` asks Gradio to give its 3D view the model that the screen names, or none. */
  constructor(screen, loadModel) {
    Object.assign(this, { screen, loadModel, viewer: null, model: undefined });
  }

  /** Call after each redraw. The 3D view is Gradio's, so it is moved to where it is wanted. */
  async placeViewer() {
    const stage = this.screen.querySelector("[data-model]");
    this.viewer ??= document.querySelector("#solid");
    if (this.viewer) (stage ?? this.screen.parentElement).append(this.viewer);
    if (stage?.dataset.model === this.model) return;
    this.model = stage?.dataset.model;
    // The view is blank while it loads, and silent if it fails. So the browser's cache gets the model first.
    if (stage && !(await canFetch(this.model))) stage.querySelector("p").textContent = "The 3D view did not load.";
    else this.loadModel();
  }

  show({ picture, caption }) {
    const stage = this.screen.querySelector(".stage");
    Object.assign(stage.querySelector("img"), { src: picture, alt: caption });
    stage.querySelector("figcaption").textContent = caption;
    for (const thumbnail of this.thumbnails) {
      const current = thumbnail.dataset.picture === picture;
      thumbnail.setAttribute("aria-current", current);
      if (current) centre(thumbnail);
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

/** Within its strip, which scrolls sideways on a phone. `scrollIntoView` would move the page too. */
function centre(thumbnail) {
  const strip = thumbnail.parentElement;
  strip.scrollLeft = thumbnail.offsetLeft - (strip.clientWidth - thumbnail.offsetWidth) / 2;
}

async function canFetch(url) {
  try {
    const response = await fetch(url);
    await response.blob();
    return response.ok;
  } catch {
    return false;
  }
}
