// Sends the draft to the upstream, after the conversation's earlier messages, and follows the reply.
import { Problem, stream } from "./api.js";
import { add, conversation, load, refresh } from "./conversation.js";
import { $, emit, on, onSubmit } from "./dom.js";
import { discard, isReady, message } from "./draft.js";
import { chosenModel } from "./models.js";
import { report } from "./notices.js";
import { turn } from "./thread.js";

let running = null;

function setRunning(controller) {
  if (!controller && document.activeElement === $("stop")) $("text").focus({ preventScroll: true });
  running = controller;
  $("answering").hidden = !controller;
  $("live").replaceChildren();
  for (const id of ["send", "copy"]) $(id).ariaDisabled = Boolean(controller);
}

/** A quick reply is in the vault, and so among the messages, before its lines are read. */
const isAnswered = () => conversation.messages.at(-1)?.role === "assistant";

/** The page follows a growing reply, unless the reader has scrolled away from its end. */
function showLive(reply) {
  if (isAnswered()) return;
  const { top } = $("answering").getBoundingClientRect();
  const isFollowing = top > 0 && top < innerHeight;
  $("live").replaceChildren(turn(reply));
  if (isFollowing) $("answering").scrollIntoView({ block: "nearest" });
}

/** The draft stays, locked, until the upstream has accepted it, so that a refusal loses nothing. */
async function submit(name, signal) {
  const json = { text: message(), model: chosenModel() };
  $("composer").inert = true;
  try {
    await load();
    const lines = await stream("send", { json, conversation: name, signal });
    discard(name);
    return lines;
  } finally {
    $("composer").inert = false;
    if (document.activeElement === document.body) $("text").focus({ preventScroll: true });
  }
}

async function send() {
  if (running || $("send-form").hidden || !isReady()) return;
  const [controller, { name }] = [new AbortController(), conversation];
  const reply = { role: "assistant", how: "replied", pieces: [] };
  let lines = null;
  let problem = null;
  report($("chat-problem"), null);
  setRunning(controller);
  emit("sending");
  try {
    lines = await submit(name, controller.signal);
    await refresh();
    $("answering").scrollIntoView({ block: "nearest" });
    for await (const { pieces, held, ending, error } of lines) {
      Object.assign(reply, { pieces: reply.pieces.concat(pieces), ending });
      showLive({ ...reply, held });
      if (error) problem = new Problem({ error });
    }
  } catch (error) {
    problem = error;
    reply.ending = error.name === "AbortError" ? "stopped" : "broken";
  }
  setRunning(null);
  if (name !== conversation.name) return;
  if (lines && !isAnswered()) add(reply);
  if (lines && reply.ending) $("thread").lastElementChild.lastElementChild.scrollIntoView({ block: "nearest" });
  report($("chat-problem"), problem);
}

onSubmit($("send-form"), send);
$("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) $("send").click();
});
$("stop").addEventListener("click", () => running?.abort());
on("opened", () => running?.abort());
