// The dialog that shows a conversation's values, and renames or forgets it.
import { ask } from "./api.js";
import { PREFIX, open, rename, titleOf } from "./conversation.js";
import { $, element, emit, fragment, onSubmit } from "./dom.js";
import { sentMark } from "./marks.js";
import { toast, toastProblem } from "./notices.js";
import { showTab } from "./tabs.js";
import { say } from "./words.js";

let shown = null;

function row({ placeholder, kind, text }) {
  return element("li", {}, sentMark({ sent: placeholder, kind }), element("span", {}, text));
}

export async function showDetails(id) {
  shown = await ask(`conversation?${new URLSearchParams({ id })}`).catch(toastProblem);
  if (!shown) return;
  $("details-title").value = shown.title;
  $("details-title").placeholder = titleOf({ ...shown, title: "" });
  $("details-values").replaceChildren(fragment(shown.values.map(row)));
  $("details-open").hidden = !shown.name.startsWith(PREFIX) || !$("chat").hidden;
  $("details").showModal();
}

/** Gives the other conversations that still hold some of its values. */
async function forgetOne({ id, name }) {
  const { also_in: others } = await ask("forget", { json: { id } });
  emit("forgotten", name);
  return others;
}

/** "Deleted" is said only when no conversation is left that holds the values. */
export async function forget(chosen) {
  if (!confirm(say("confirmForget", titleOf(chosen)))) return;
  $("details").close();
  try {
    const others = await forgetOne(chosen);
    const titles = others.map((it) => `• ${titleOf(it)}`).join("\n");
    if (others.length && !confirm(say("confirmForgetOthers", titles))) return toast(say("stillHeld", others.length));
    for (const other of others) await forgetOne(other);
    toast(say(others.length ? "forgottenAll" : "forgotten"));
  } catch (problem) {
    toastProblem(problem);
  }
}

onSubmit($("details-form"), () => $("details").close());
$("details-title").addEventListener("change", () => rename(shown, $("details-title").value.trim()));
$("details-forget").addEventListener("click", () => forget(shown));
$("details-open").addEventListener("click", () => {
  $("details").close();
  showTab("chat");
  open(shown.name);
  $("text").focus();
});
$("details").addEventListener("close", () => {
  $("details-title").value = $("details-title").placeholder = "";
  $("details-values").replaceChildren();
});
