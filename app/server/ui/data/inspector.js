// The strip under the preview: why a value was found, and the two ways to correct the detectors.
import { session } from "./access.js";
import { correct } from "./corrections.js";
import { $, element, on, onSubmit, stepped } from "./dom.js";
import { ownMark, sentMark } from "./marks.js";
import { previewed } from "./preview.js";
import { kindName, lookUp, say } from "./words.js";

const LONGEST = 300;
const GUESSES = [[/^\S+@\S+$/, "EMAIL"], [/^@/, "USERNAME"], [/^\+[\d\s()-]+$/, "PHONE"], [/\d/, "ID"], [/./, "PERSON"]];

let chosen = -1;

const marksIn = (id) => [...$(id).querySelectorAll("mark")];
const valueAt = (index) => previewed.pieces.filter((piece) => piece.kind)[index];

function turnTo(part, index = -1) {
  chosen = index;
  for (const name of ["hint", "value", "missed"]) $(`inspect-${name}`).hidden = name !== part;
  for (const id of ["original", "sent"]) marksIn(id).forEach((mark, at) => mark.classList.toggle("chosen", at === index));
}

function reasonFor({ source, kind }) {
  if (kind === "TEXT") return say("ownText");
  return lookUp("reasons", source) ?? say("byRule", source);
}

function explain(index) {
  const value = valueAt(index);
  turnTo("value", index);
  $("value-summary").replaceChildren(ownMark(value), " → ", sentMark(value));
  $("value-reason").textContent = reasonFor(value);
  const isForbidden = !session.may_allow || session.unallowable.includes(value.kind);
  $("allow").hidden = value.kind === "TEXT" || isForbidden;
  $("allow-forbidden").hidden = !isForbidden;
}

function offerToMask(text) {
  turnTo("missed");
  $("missed-text").value = text;
  const guess = GUESSES.find(([shape]) => shape.test(text))?.[1];
  if (session.kinds.includes(guess)) $("missed-kind").value = guess;
}

function followSelection() {
  const { value, selectionStart, selectionEnd } = $("text");
  const selection = getSelection();
  const { anchorNode, focusNode } = selection;
  const isUnmasked = anchorNode === focusNode && anchorNode?.parentNode === $("sent") && !anchorNode.tagName;
  const isInPane = isUnmasked || ($("original").contains(anchorNode) && $("original").contains(focusNode));
  const inField = document.activeElement === $("text") ? value.slice(selectionStart, selectionEnd) : "";
  const text = (inField || (isInPane ? selection.toString() : "")).trim();
  if (text && text.length <= LONGEST && text !== value.trim()) offerToMask(text.replace(/\s+/g, " "));
}

function close() {
  const back = marksIn("original")[chosen] ?? $("original");
  turnTo("hint");
  back.focus({ preventScroll: true });
}

function listKinds() {
  const options = (session?.kinds ?? []).map((kind) => element("option", { value: kind }, kindName(kind)));
  $("missed-kind").replaceChildren(...options);
}

for (const id of ["original", "sent"]) {
  $(id).addEventListener("click", ({ target }) => {
    if (target.matches("mark") && getSelection().isCollapsed) explain(marksIn(id).indexOf(target));
  });
}
// The pane is one stop for Tab however many values it has, and the arrow keys walk them.
$("original").addEventListener("keydown", (event) => {
  const marks = marksIn("original");
  const next = !event.shiftKey && stepped(marks, event.target, event.key);
  if (next) {
    next.focus();
    explain(marks.indexOf(next));
  } else if (["Enter", " "].includes(event.key) && marks.includes(event.target)) {
    explain(marks.indexOf(event.target));
    $("allow").focus();
  } else return;
  event.preventDefault();
});
$("preview").addEventListener("keydown", ({ key }) => key === "Escape" && close());
for (const button of document.querySelectorAll("#inspector .close")) button.addEventListener("click", close);
document.addEventListener("selectionchange", followSelection);
$("text").addEventListener("select", followSelection);
$("missed").addEventListener("click", () => {
  offerToMask("");
  $("missed-text").focus();
});
$("allow").addEventListener("click", async () => {
  const { text, kind } = valueAt(chosen);
  if (await correct("allow", text, kind)) close();
});
onSubmit($("inspect-missed"), async () => {
  if (await correct("mask", $("missed-text").value, $("missed-kind").value)) close();
});
on("previewed", () => {
  for (const mark of marksIn("original")) Object.assign(mark, { tabIndex: -1, role: "button" });
  $("inspector").hidden = !previewed;
  if (!$("inspect-missed").contains(document.activeElement)) turnTo("hint");
});
on("session", () => turnTo("hint"));
on("session language", listKinds);
