// The open conversation: which one it is, its title, and its messages as the vault has them.
import { Problem, activity, ask } from "./api.js";
import { $, emit, on } from "./dom.js";
import { thisTab } from "./memory.js";
import { report, toastProblem } from "./notices.js";
import { say } from "./words.js";

/** The names of the page's own conversations start with this. */
export const PREFIX = "page-";
const TITLE_LENGTH = 48;

/** `name` decides the numbering of its placeholders. It has an `id` once it is in the vault. */
export let conversation = { name: "", id: null, title: "", messages: [] };
let version = 0;
/** A title that the vault doesn't have yet. No other is written back, since the vault may have erased it. */
let unsavedTitle = "";

/** What a listed conversation is called: its title, a client's name for it, or its first values. */
export function titleOf({ title, name, values = [] }) {
  const firstValues = values.slice(0, 2).map((value) => value.text);
  return title || (!name.startsWith(PREFIX) && name) || firstValues.join(", ") || say("unnamed");
}

export async function open(name) {
  if (name !== conversation.name) {
    conversation = { name, id: null, title: "", messages: [] };
    unsavedTitle = "";
    thisTab.set("conversation", name);
    emit("opened");
    emit("conversation");
  }
  await refresh();
}

/** The name is kept until the conversation is stored, so that a draft left in it is found again. */
export function openNew() {
  const digits = [...crypto.getRandomValues(new Uint8Array(8))].map((byte) => byte.toString(16).padStart(2, "0"));
  thisTab.set("unstored", thisTab.get("unstored") || PREFIX + digits.join(""));
  return open(thisTab.get("unstored"));
}

/** Read it from the vault. Throws if it has gone from there, since its numbering would start again unnoticed. */
export async function load() {
  const asked = (version += 1);
  const [{ name, id: knownId }, chosenTitle] = [conversation, unsavedTitle];
  const { id, title, messages } = await ask("transcript", { conversation: name });
  if (asked !== version || name !== conversation.name) return;
  if (id && name === thisTab.get("unstored")) thisTab.set("unstored", null);
  conversation = { name, id, title: title || chosenTitle, messages };
  emit("conversation");
  if (knownId && !id) {
    throw new Problem({ error: { code: "conversation_not_found", message: say("numberingRestarts") } });
  }
  if (id && !title && (chosenTitle || messages.length)) await rename(conversation, chosenTitle);
}

export function refresh() {
  return load().catch((problem) => report($("chat-problem"), problem));
}

/** Show a message that the vault is still storing. */
export function add(message) {
  version += 1;
  conversation.messages.push(message);
  emit("conversation");
}

/** A value is in it whole or not at all, so that erasing the value finds the title too. */
function firstWords(pieces) {
  const words = pieces.flatMap(({ kind, text }) => (kind ? [text] : text.split(/(\s+)/)));
  let title = "";
  for (const word of words) {
    if (title.length + word.length > TITLE_LENGTH) return `${title.trim() || say("unnamed")}…`;
    title = (title + word).replace(/\s+/g, " ");
  }
  return title.trim();
}

/** With no title, the open conversation is called by its first words. */
export async function rename({ id, name }, title) {
  if (name === conversation.name) {
    conversation.title = unsavedTitle = title ||= firstWords(conversation.messages[0]?.pieces ?? []);
    emit("conversation");
  }
  if (!id) return;
  try {
    await ask("rename", { json: { id, title } });
    if (unsavedTitle === title) unsavedTitle = "";
    emit("renamed");
  } catch (problem) {
    toastProblem(problem);
  }
}

/** A new tab goes on with the latest conversation, whose answer may be waiting on a chat site. */
async function resume() {
  const name = thisTab.get("conversation") || (await activity(1, PREFIX).catch(() => null))?.conversations[0]?.name;
  await (name ? open(name) : openNew());
}

on("entered", resume);
on("returned online", () => conversation.name && refresh());
on("opened", () => report($("chat-problem"), null));
on("forgotten", (name) => name === conversation.name && openNew());
