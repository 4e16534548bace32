// The three tabs.
import { $, emit, stepped } from "./dom.js";

const tabs = [...$("tabs").children];

export function showTab(name) {
  for (const tab of tabs) {
    const panel = $(tab.getAttribute("aria-controls"));
    panel.hidden = panel.id !== name;
    tab.setAttribute("aria-selected", !panel.hidden);
    tab.tabIndex = panel.hidden ? -1 : 0;
  }
  emit("tab");
}

for (const tab of tabs) {
  tab.addEventListener("click", () => showTab(tab.getAttribute("aria-controls")));
  tab.addEventListener("keydown", ({ key }) => {
    const next = stepped(tabs, tab, key);
    next?.focus();
    next?.click();
  });
}
