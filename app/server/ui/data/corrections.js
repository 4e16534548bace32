// Makes, lists and undoes corrections.
import { session } from "./access.js";
import { ask } from "./api.js";
import { $, element, emit, on, redraw } from "./dom.js";
import { ownMark } from "./marks.js";
import { report, toast, toastProblem } from "./notices.js";
import { say } from "./words.js";

const STATES = { not_permitted: "allowNotPermitted", overruled: "allowOverruled" };
const REPLACED = { mask: "replacesMask", allow: "replacesAllow" };
let version = 0;

/** What really happens to the value, which is not always what was asked for. */
const effectOf = ({ action, state }) => say(STATES[state] ?? (action === "mask" ? "isMasked" : "isAllowed"));

/** Whether it was accepted. */
export async function correct(action, text, kind) {
  try {
    const made = await ask("correct", { json: { action, text, kind } });
    toast(say("corrected", text, effectOf(made)), () => undo(made.id));
    emit("corrected");
    return true;
  } catch (problem) {
    toastProblem(problem);
    return false;
  }
}

async function undo(id) {
  await ask("undo", { json: { id } }).then(() => toast(say("undone")), toastProblem);
  emit("corrected");
}

function row(correction) {
  const { id, action, text, kind, state, replaces } = correction;
  const button = { class: "quiet end", "aria-label": `${say("undo")}: ${text}`, "data-key": id, click: () => undo(id) };
  const effect = [effectOf(correction), ...(replaces ? [say(REPLACED[replaces])] : [])].join(" · ");
  return element(
    "li",
    { class: "row" },
    element("span", { class: "grow" }, action === "mask" ? ownMark({ text, kind }) : text),
    element("span", { class: STATES[state] ? "warning" : "muted" }, effect),
    element("button", button, say("undo")),
  );
}

async function list() {
  if (!session || $("corrections").hidden) return;
  const asked = (version += 1);
  const { problem, corrections, inherited } = await ask("corrections").catch((problem) => ({ problem }));
  if (asked !== version) return;
  report($("corrections-problem"), problem);
  if (problem) return;
  const owner = session.user ? "userCorrections" : session.key ? "keyCorrections" : "sharedCorrections";
  $("corrections-help").textContent = say(owner);
  $("inherited").textContent = inherited ? say("inherited", inherited) : "";
  redraw($("correction-list"), corrections.map(row));
}

on("tab checked corrected language", list);
