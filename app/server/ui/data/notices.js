// Tells the reader that something worked, or why it didn't.
import { $, element, on } from "./dom.js";
import { lookUp, say, translated } from "./words.js";

const TOAST_MS = 10_000;
const reported = new Map();
let timer;

export function toast(message, undo) {
  const hide = () => $("toast").replaceChildren();
  const button = undo && element("button", { click: () => (hide(), undo()) }, say("undo"));
  $("toast").replaceChildren(element("span", {}, message), button || "");
  clearTimeout(timer);
  timer = setTimeout(hide, TOAST_MS);
}

/** A headline and the details. An upstream's own words are quoted as they are. */
function wordsFor({ code, status, message }) {
  const known = lookUp("outcomes", code);
  const headline = status === 401 ? say("keyRefused") : (known ?? lookUp("outcomes", "upstream_error"));
  return [headline, known || status === 401 ? translated(message) : message];
}

function draw(problem, box) {
  const [headline, details] = wordsFor(problem);
  box.replaceChildren(element("strong", {}, headline), details);
}

/** Show a problem in its box and bring it into view, or with none, clear the box. */
export function report(box, problem) {
  if (!problem || problem.name === "AbortError") {
    reported.delete(box);
    return box.replaceChildren();
  }
  if (reported.get(box)?.message === problem.message) return;
  reported.set(box, problem);
  draw(problem, box);
  box.scrollIntoView({ block: "nearest" });
}

export function toastProblem(problem) {
  toast(wordsFor(problem).join(". "));
}

/** The clipboard's API needs TLS or loopback. Either way of copying may be refused long after the click. */
export async function copy(text, done) {
  try {
    await navigator.clipboard.writeText(text);
    toast(done);
  } catch {
    const fill = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("copy", fill, { capture: true });
    toast(document.execCommand("copy") ? done : say("copyRefused"));
    removeEventListener("copy", fill, { capture: true });
  }
}

on("language", () => reported.forEach(draw));
on("online", () => reported.forEach((problem, box) => problem.code === "offline" && report(box, null)));
