// Appeal, flaws and features. A group counts only once the annotator has changed it, or ticked that they checked it.

import { all, on } from "./dom.js";

const vouchIn = (group) => group.querySelector("[data-vouch]");

export class Extras {
  /** `node` is their <details>. */
  constructor(node) {
    this.node = node;
    this.groups = Object.fromEntries(all(node, "[data-extra]").map((group) => [group.dataset.extra, group]));
    on(node, "click", "input[name]", (input) => (vouchIn(this.groups[input.name]).checked = true));
  }

  get focused() {
    return this.node.contains(document.activeElement);
  }

  read() {
    const vouched = Object.entries(this.groups).filter(([, group]) => vouchIn(group).checked);
    const ticked = vouched.map(([key, group]) => [key, all(group, "[name]:checked").map((input) => input.value)]);
    const { appeal, ...lists } = Object.fromEntries(ticked);
    return appeal?.length ? { ...lists, appeal: Number(appeal[0]) } : lists;
  }

  write(extras) {
    for (const [key, group] of Object.entries(this.groups)) {
      vouchIn(group).checked = key in extras;
      if (!(key in extras)) continue;
      this.node.open = true;
      for (const input of all(group, "[name]")) input.checked = [extras[key]].flat().map(String).includes(input.value);
    }
  }

  enter() {
    this.node.open = true;
    vouchIn(this.groups.appeal).focus({ preventScroll: true });
    this.groups.appeal.scrollIntoView({ block: "nearest" });
  }

  /** A digit gives the appeal. Tab, the arrows and the space bar do what they do on any form. */
  press(key) {
    const typed = all(this.groups.appeal, "[name]").find((input) => input.value === key);
    typed?.click();
    return Boolean(typed);
  }
}
