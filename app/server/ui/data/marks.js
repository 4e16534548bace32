// Draws the pieces of a text, as the user has them or as the model does.
import { element, fragment } from "./dom.js";
import { kindName, say } from "./words.js";

export function ownMark({ text, kind }) {
  return element("mark", { "data-kind": kind, "data-tag": kindName(kind) }, text);
}

export function sentMark({ sent, kind }) {
  return element("mark", { class: sent.startsWith("[") ? "sent token" : "sent", "data-kind": kind }, sent);
}

export function leftMark({ text }) {
  return element("mark", { class: "left token", "data-tag": say("notRestored") }, text);
}

export function restoredMark({ text, kind, sent }) {
  return element("mark", { "data-kind": kind, title: `${kindName(kind)}: ${sent}` }, text);
}

/** A carriage return alone ends a line inside a table's cell, but a browser shows nothing for it. */
const withLineBreaks = (text) => text.replace(/\r(?!\n)/g, "\n");

export function draw(pieces, markOf) {
  const node = (piece) => (piece.kind ? markOf(piece) : piece.left ? leftMark(piece) : withLineBreaks(piece.text));
  return fragment(pieces.map(node));
}

export const ownText = (pieces) => pieces.map((piece) => piece.text).join("");
export const sentText = (pieces) => withLineBreaks(pieces.map((piece) => piece.sent ?? piece.text).join(""));
