// For any chat site: the masked draft is copied out, and the site's answer is pasted back.
import { ask } from "./api.js";
import { conversation, load, open, refresh, titleOf } from "./conversation.js";
import { $, element, on, onSubmit } from "./dom.js";
import { discard, isReady, message } from "./draft.js";
import { draw, restoredMark, sentText } from "./marks.js";
import { copy, report } from "./notices.js";
import { previewed } from "./preview.js";
import { withNote } from "./thread.js";
import { say } from "./words.js";

let isBusy = false;
let isAsked = false;

/** One thing at a time, so that a repeated key press doesn't add a message twice. */
async function attempt(work) {
  if (isBusy || !$("answering").hidden) return;
  isBusy = true;
  report($("chat-problem"), null);
  await work().catch((problem) => report($("chat-problem"), problem));
  isBusy = false;
}

/** The draft becomes a message, and its values go into the vault, from where alone an answer can be restored. */
async function store() {
  const [json, { name }] = [{ text: message() }, conversation];
  await load();
  const masked = await ask("mask", { json, conversation: name });
  discard(name);
  return masked;
}

async function awaitAnswer() {
  await refresh();
  $("answer").focus();
}

async function copyDraft() {
  const isFirst = !conversation.messages.some((it) => it.how === "copied");
  const { pieces, note } = await store();
  await copy(withNote(sentText(pieces), note), say(isFirst ? "copiedFirst" : "copied"));
  await awaitAnswer();
}

/** The masked text may be selected and copied by hand, too. */
function copySelection(event) {
  const selection = getSelection();
  const hasValue = [...$("sent").children].some((mark) => selection.containsNode(mark, true));
  if (!hasValue || selection.isCollapsed || !$("sent").contains(selection.anchorNode)) return;
  if (selection.toString().trim() === sentText(previewed.pieces).trim()) {
    event.clipboardData.setData("text/plain", withNote(sentText(previewed.pieces), previewed.note));
    event.preventDefault();
  }
  attempt(() => store().then(awaitAnswer));
}

/** Unless `isConfirmed`, the proxy first names the other conversations that the answer could belong to. */
async function restore(text, isConfirmed) {
  const options = { json: { text, is_confirmed: isConfirmed }, conversation: conversation.name };
  const { pieces, rivals } = await ask("restore", options);
  if (options.conversation !== conversation.name) return;
  if (rivals.length) return askWhich(text, [{ ...conversation, pieces }, ...rivals]);
  reset();
  await refresh();
  $("thread").lastElementChild.querySelector("button").focus({ preventScroll: true });
  $("thread").lastElementChild.scrollIntoView({ block: "nearest" });
}

function askWhich(text, candidates) {
  const row = (it) => {
    const click = () =>
      attempt(async () => {
        await open(it.name);
        await restore(text, true);
      });
    const button = element("button", { click }, say("restoreIn", titleOf(it)));
    return element("li", {}, element("p", { class: "text" }, draw(it.pieces, restoredMark)), button);
  };
  $("candidates").replaceChildren(...candidates.map(row));
  $("which").hidden = false;
  $("which").focus();
}

function offer() {
  $("answer-form").hidden = !isAsked && conversation.messages.at(-1)?.how !== "copied";
  $("paste").hidden = !conversation.id || !$("answer-form").hidden;
}

function reset() {
  isAsked = false;
  $("answer").value = "";
  $("which").hidden = true;
  offer();
}

$("copy").addEventListener("click", () => isReady() && attempt(copyDraft));
document.addEventListener("copy", copySelection);
$("paste").addEventListener("click", () => {
  isAsked = true;
  offer();
  $("answer").focus();
});
onSubmit($("answer-form"), () => attempt(() => restore($("answer").value, false)));
$("answer").addEventListener("input", ({ inputType }) => {
  $("which").hidden = true;
  if (inputType === "insertFromPaste") $("answer-form").requestSubmit();
});
on("conversation", offer);
on("opened sending", reset);
on("language", () => ($("which").hidden = true));
