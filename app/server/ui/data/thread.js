// Draws a conversation's messages, each as the user has it beside how the model has it.
import { conversation } from "./conversation.js";
import { $, element, on, redraw } from "./dom.js";
import { replaceText } from "./draft.js";
import { draw, leftMark, ownMark, ownText, restoredMark, sentMark, sentText } from "./marks.js";
import { copy } from "./notices.js";
import { say } from "./words.js";

const MOST_REMARKS = 5;
const HAS_A_FORM = /\d\]?\.[a-z]/;
const AUTHORS = { sent: "you", copied: "youCopied", replied: "model", pasted: "chatSite" };

export const withNote = (text, note) => [text, note].filter(Boolean).join("\n\n");

function action(name, key, click) {
  return element("button", { class: "quiet", "data-key": `${name} ${key}`, click }, say(name));
}

function pane(side, label, tool, ...content) {
  const heading = element("h3", {}, element("span", {}, label), tool);
  return element("div", { class: `pane ${side}` }, heading, element("div", { class: "text" }, ...content));
}

function request({ how, pieces, note }, key) {
  const edit = action("useAgain", key, () => {
    replaceText(ownText(pieces));
    $("text").focus();
  });
  const copyAgain = action("copyAgain", key, () => copy(withNote(sentText(pieces), note), say("copiedAgain")));
  return [
    pane("own", say(AUTHORS[how]), edit, draw(pieces, ownMark)),
    pane("outside", say("modelSaw"), how === "copied" ? copyAgain : "", draw(pieces, sentMark)),
  ];
}

/** `held` is what the model has written that is not restored yet. */
function reply({ how, pieces, held = "" }, key) {
  const copyReply = action("copyReply", key, () => copy(ownText(pieces), say("copiedReply")));
  return [
    pane("own", say(AUTHORS[how]), pieces.length && key ? copyReply : "", draw(pieces, restoredMark)),
    pane("outside", say("modelWrote"), "", draw(pieces, sentMark), element("span", { class: "muted" }, held)),
  ];
}

function firstDistinct(pieces) {
  return [...new Map(pieces.map((piece) => [piece.sent ?? piece.text, piece])).values()].slice(0, MOST_REMARKS);
}

/** Why a reply is incomplete, which placeholders stayed in it, and which parts of values it asked for. */
function remarks({ pieces, ending }) {
  const left = firstDistinct(pieces.filter((piece) => piece.left));
  const forms = firstDistinct(pieces.filter((piece) => piece.kind && HAS_A_FORM.test(piece.sent)));
  const worked = forms.flatMap((piece) => [sentMark(piece), " → ", restoredMark(piece), " "]);
  return [
    ...(ending ? [element("p", { class: "warning" }, say(ending))] : []),
    ...left.map((piece) => element("p", {}, leftMark(piece), " ", say(piece.left))),
    ...(forms.length ? [element("p", { class: "forms" }, say("forms"), " ", ...worked)] : []),
  ];
}

/** A message that is still coming has no `key`. */
export function turn(message, key) {
  const isReply = message.role === "assistant";
  const panes = element("div", { class: "pair" }, ...(isReply ? reply : request)(message, key));
  const notes = element("div", { class: "remarks" }, ...(isReply ? remarks(message) : []));
  return element("article", { class: `turn ${message.role}` }, panes, notes);
}

on("conversation language", () => {
  const wasEmpty = $("messages").hidden;
  redraw($("thread"), conversation.messages.map((message, index) => turn(message, index + 1)));
  $("messages").hidden = !conversation.messages.length;
  if (wasEmpty && conversation.messages.length > 1) $("composer").scrollIntoView({ block: "nearest" });
});
