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

export function draw(pieces, markOf) {
  return fragment(pieces.map((piece) => (piece.kind ? markOf(piece) : piece.left ? leftMark(piece) : piece.text)));
}

export const ownText = (pieces) => pieces.map((piece) => piece.text).join("");
export const sentText = (pieces) => pieces.map((piece) => piece.sent ?? piece.text).join("");
