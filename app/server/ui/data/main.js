// Starts the page.
import { enter } from "./access.js";
import "./activity.js";
import "./attachments.js";
import { $ } from "./dom.js";
import "./inspector.js";
import "./keys.js";
import { preferences } from "./memory.js";
import "./pasting.js";
import "./samples.js";
import "./sending.js";
import "./sidebar.js";
import { showTab } from "./tabs.js";
import { switchLanguage, translate } from "./words.js";

const root = document.documentElement;

/** Switching back to the system's own scheme means following the system again. */
function switchTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const next = (root.dataset.theme || system) === "dark" ? "light" : "dark";
  root.dataset.theme = next === system ? "" : next;
  preferences.set("theme", root.dataset.theme);
}

/** The first click changes the page, so the second would land on another button. */
function ignoreSecondClick(event) {
  if (event.detail < 2 || !event.target.closest("button") || event.target.closest(".top")) return;
  event.preventDefault();
  event.stopPropagation();
}

addEventListener("click", ignoreSecondClick, { capture: true });
$("theme").addEventListener("click", switchTheme);
$("language").addEventListener("click", switchLanguage);
root.dataset.theme = preferences.get("theme") ?? "";
translate();
showTab("chat");
enter();
