// What holds for every tab.

const tabButtons = () => [...document.querySelectorAll('#tabs [role="tab"][data-tab-id]')];

function openTabOfAddress() {
  const wanted = new URL(location).searchParams.get("tab");
  const buttons = tabButtons();
  (buttons.find((button) => button.dataset.tabId === wanted) ?? buttons[0])?.click();
}

/** The first tab needs no mention, and changing tab is no step for the browser's Back. */
function putTabInAddress(button) {
  const url = new URL(location);
  if (button === tabButtons()[0]) url.searchParams.delete("tab");
  else url.searchParams.set("tab", button.dataset.tabId);
  history.replaceState(history.state, "", url);
}

function keepTabInAddress() {
  document.addEventListener("click", ({ target }) => tabButtons().includes(target) && putTabInAddress(target));
  window.addEventListener("popstate", openTabOfAddress);
  // Gradio may draw the tabs after this module has loaded.
  const whenDrawn = () => (tabButtons().length ? openTabOfAddress() : requestAnimationFrame(whenDrawn));
  whenDrawn();
}

/** Gradio's 3D view keeps giving its canvas a tabindex of 1, which takes it out of the page's order. */
function keep3dViewsInKeyboardOrder() {
  new MutationObserver((changes) => {
    for (const { target } of changes) if (target.matches("canvas") && target.tabIndex > 0) target.tabIndex = 0;
  }).observe(document.body, { subtree: true, attributeFilter: ["tabindex"] });
}

export function start() {
  keepTabInAddress();
  keep3dViewsInKeyboardOrder();
}
