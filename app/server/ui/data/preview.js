// Shows the draft with its values marked, beside what the model would see.
import { ask } from "./api.js";
import { conversation } from "./conversation.js";
import { $, emit, on } from "./dom.js";
import { message } from "./draft.js";
import { draw, ownMark, sentMark } from "./marks.js";
import { report } from "./notices.js";
import { say } from "./words.js";

const PAUSE_MS = 250;
const SLOW_MS = 500;
const BUSY_MS = 1000;

/** The answer that is on show, if any: its `pieces` and its `note`. */
export let previewed = null;
let version = 0;
let isAsking = false;
let timer;

function refresh(pause) {
  version += 1;
  clearTimeout(timer);
  $("preview").hidden = !message() && conversation.messages.length > 0;
  $("preview").ariaBusy = true;
  if (!message()) return finish(null, null);
  timer = setTimeout(preview, pause);
}

/** One call at a time. An answer to a text that has changed since is dropped. */
async function preview() {
  if (isAsking) return;
  const asked = version;
  isAsking = true;
  const slow = setTimeout(() => ($("found").textContent = say("masking")), SLOW_MS);
  const options = { json: { text: message() }, conversation: conversation.name };
  const { problem, ...result } = await ask("preview", options).catch((problem) => ({ problem }));
  isAsking = false;
  clearTimeout(slow);
  if (asked !== version) return refresh(0);
  if (problem?.code === "page_busy") return refresh(BUSY_MS);
  finish(problem ? null : result, problem);
}

function finish(result, problem) {
  report($("text-problem"), problem);
  $("preview").ariaBusy = false;
  if (result && JSON.stringify(result) === JSON.stringify(previewed)) return showCount();
  previewed = result;
  show();
}

function showCount() {
  const count = previewed?.pieces.filter((piece) => piece.kind).length;
  $("found").textContent = previewed ? say(count ? "found" : "foundNothing", count) : "";
}

function show() {
  const pieces = previewed?.pieces ?? [];
  if ($("original").contains(document.activeElement)) $("original").focus({ preventScroll: true });
  $("original").replaceChildren(draw(pieces, ownMark));
  $("sent").replaceChildren(draw(pieces, sentMark));
  $("script-warning").textContent = previewed?.may_miss_names ? say("mayMissNames") : "";
  $("note").hidden = !previewed?.note;
  $("note-text").textContent = previewed?.note ?? "";
  showCount();
  emit("previewed");
}

on("opened", () => finish(null, null));
on("draft", () => refresh(PAUSE_MS));
on("conversation corrected session", () => refresh(0));
on("language", show);
