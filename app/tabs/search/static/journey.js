// Goes from place to place: fetches each screen, and keeps history, focus and scrolling in step with it.

import { AddressBar, changed, valuesOf } from "./address.js";

const RANKING_KEYS = ["q", "like", "photo"];
const PATIENCE_MS = 150; // dimming restyles and repaints the whole screen, which takes longer than most searches
const rankingOf = ({ address }) => JSON.stringify(RANKING_KEYS.map((key) => valuesOf(address, key)));

export class Journey {
  /** `place` is on the screen, and `heading` is where the latest request leads. */
  constructor(screen, server, addressKeys, { onDrawn, onFailure }) {
    Object.assign(this, { screen, server, onDrawn, onFailure, bar: new AddressBar(addressKeys) });
    this.place = this.heading = this.bar.read();
    this.visited = new Map(); // address: {html, photo, top, focus}, so that Back is instant and lands where it left
    this.waits = 0;
    history.scrollRestoration = "manual";
  }

  /** Where a click applies: two quick ones add up, unless another ranking is on its way. */
  get latest() {
    return rankingOf(this.heading) === rankingOf(this.place) ? this.heading : this.place;
  }

  /** Start a new ranking. */
  rank(changes, photo) {
    this.visited.clear();
    return this.go({ address: changed("", changes), photo });
  }

  /** `replace` adds no step to the history. `focus` is the `data-key` of a control on the new screen. */
  go(place, { replace = false, focus } = {}) {
    const left = this.visited.get(this.place.address);
    if (left) Object.assign(left, { top: window.scrollY, focus: document.activeElement?.dataset.key });
    this.heading = place;
    this.server.abort();
    return this.wait(async () => {
      const known = this.visited.get(place.address);
      const isKnown = known && known.photo === place.photo;
      const visit = isKnown ? known : { html: await this.server.screen(place), photo: place.photo };
      const stays = place.address === this.place.address && place.photo === this.place.photo;
      this.bar.write(place, replace || stays);
      this.draw(place, visit, focus);
    });
  }

  draw(place, visit, focus) {
    const before = this.screen.firstElementChild?.dataset.screen;
    const hadFocus = this.screen.contains(document.activeElement) || document.activeElement.closest(".shortlist");
    const sameRanking = rankingOf(place) === rankingOf(this.place);
    this.place = place;
    this.screen.innerHTML = visit.html;
    const drawn = this.screen.firstElementChild;
    if (drawn.dataset.screen !== "problem") this.visited.set(place.address, visit); // a problem may pass
    this.onDrawn(drawn);

    const moved = before && (before !== drawn.dataset.screen || !sameRanking);
    if (moved) window.scrollTo(0, visit.top ?? 0);
    const control = drawn.querySelector(`[data-key="${CSS.escape((moved ? visit.focus : focus) ?? "")}"]`);
    if (hadFocus || document.activeElement === document.body) (control ?? drawn).focus({ preventScroll: true });
  }

  /** The screen looks busy if `work` takes a while, and its failure is told. */
  async wait(work) {
    if (this.waits++ === 0) this.dimming = setTimeout(() => (this.screen.ariaBusy = true), PATIENCE_MS);
    try {
      await work();
    } catch (error) {
      if (error.name === "AbortError") return;
      this.heading = this.place;
      this.onFailure(error.message);
    } finally {
      if (--this.waits === 0) {
        clearTimeout(this.dimming);
        this.screen.ariaBusy = false;
      }
    }
  }
}
