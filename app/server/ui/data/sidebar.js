// The list of the page's conversations, and the heading of the open one.
import { activity } from "./api.js";
import { PREFIX, conversation, open, openNew, rename, titleOf } from "./conversation.js";
import { showDetails } from "./details.js";
import { $, element, on, redraw } from "./dom.js";
import { when } from "./words.js";

let listed = [];
let pages = 1;
let version = 0;

function setExpanded(isExpanded) {
  $("toggle-chats").setAttribute("aria-expanded", isExpanded);
}

/** Where the list folds away, the focus goes to the button that unfolds it. */
function choose(name) {
  setExpanded(false);
  $("toggle-chats").focus();
  open(name);
}

function row(it) {
  const current = it.name === conversation.name ? "true" : null;
  const attributes = { "aria-current": current, "data-key": it.id, click: () => choose(it.name) };
  const parts = [element("span", {}, titleOf(it)), element("small", {}, when(it.updated * 1000))];
  return element("li", {}, element("button", attributes, ...parts));
}

function draw() {
  redraw($("chats"), listed.map(row));
}

/** If this fails, so does reading the open conversation, which says why. */
async function list() {
  const asked = (version += 1);
  const found = await activity(pages, PREFIX).catch(() => null);
  if (!found || asked !== version) return;
  listed = found.conversations;
  $("older-chats").hidden = !found.next;
  draw();
}

$("toggle-chats").addEventListener("click", () => setExpanded($("toggle-chats").ariaExpanded !== "true"));
$("new-chat").addEventListener("click", () => {
  setExpanded(false);
  openNew();
  $("text").focus();
});
$("older-chats").addEventListener("click", () => {
  pages += 1;
  $("chats").focus({ preventScroll: true });
  list();
});
$("title").addEventListener("change", () => rename(conversation, $("title").value.trim()));
$("title").addEventListener("keydown", ({ key }) => key === "Enter" && $("text").focus());
$("show-details").addEventListener("click", () => showDetails(conversation.id));
on("conversation", () => {
  if (document.activeElement !== $("title")) $("title").value = conversation.title;
  $("show-details").hidden = !conversation.id;
  $("intro").hidden = conversation.messages.length > 0;
});
on("conversation renamed forgotten", list);
on("opened language", draw);
