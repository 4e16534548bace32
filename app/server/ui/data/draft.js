// The message that is being written: its text and its files. Each conversation has one, which outlasts a reload.
import { conversation } from "./conversation.js";
import { $, emit, on } from "./dom.js";
import { thisTab } from "./memory.js";
import { toast } from "./notices.js";
import { say } from "./words.js";

const EMPTY = { text: "", files: [] };

export const draftOf = (name) => thisTab.get("drafts")?.[name] ?? EMPTY;
export const draft = () => draftOf(conversation.name);

/** What is masked and sent: the typed text, and then each file's. */
export function message() {
  const { text, files } = draft();
  return [text, ...files.map((file) => file.text.trimEnd())].filter((part) => part.trim()).join("\n\n");
}

function show() {
  $("text").disabled = false;
  if ($("text").value !== draft().text) $("text").value = draft().text;
  $("clear").hidden = !draft().text && !draft().files.length;
  emit("draft");
}

export function change(changes, name = conversation.name) {
  const { [name]: previous = EMPTY, ...others } = thisTab.get("drafts") ?? {};
  const next = { ...previous, ...changes };
  thisTab.set("drafts", next.text || next.files.length ? { ...others, [name]: next } : others);
  if (name === conversation.name) show();
}

export const discard = (name) => change(EMPTY, name);

/** Undo is offered, unless the text that goes is empty or one of the `worthless`. */
export function replaceText(text, worthless = []) {
  const [previous, name] = [draft().text, conversation.name];
  change({ text });
  if (["", text, ...worthless].includes(previous)) return;
  toast(say("textReplaced"), () => change({ text: previous }, name));
}

/** Whether there is something to send. If there isn't, the cursor goes to where it is typed. */
export function isReady() {
  if (!message()) $("text").focus();
  return Boolean(message());
}

$("text").addEventListener("input", () => change({ text: $("text").value }));
$("clear").addEventListener("click", () => {
  const [previous, name] = [draft(), conversation.name];
  discard(name);
  toast(say("cleared"), () => change(previous, name));
  $("text").focus();
});
on("opened", show);
on("forgotten", discard);
