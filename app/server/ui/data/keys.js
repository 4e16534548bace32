// The forms in which a key, and a user behind it, are entered.
import { enter, isUsersLink, session } from "./access.js";
import { ask } from "./api.js";
import { $, emit, on, onSubmit } from "./dom.js";
import { thisTab } from "./memory.js";
import { copy, toastProblem } from "./notices.js";
import { say } from "./words.js";

const FITS_A_HEADER = "\\s*[!-~]*\\s*";

function nameKey() {
  const name = [session?.key, session?.user].filter(Boolean).join(" · ");
  $("open-key").textContent = name || say(thisTab.get("key") ? "keyIsSet" : "key");
}

async function use(key, user = "") {
  $("key-dialog").close();
  $("key").value = $("gateway-key").value = "";
  thisTab.set("key", key.trim());
  thisTab.set("user", user.trim() ? { header: session.user_header, id: user.trim() } : null);
  await enter();
  if (session) emit("session");
}

function askForKey() {
  $("key-title").textContent = say(session.key ? "gatewayKey" : "clientKey");
  $("key-help").textContent = session.key ? say("gatewayKeyHelp", session.key) : say("clientKeyHelp");
  $("key").placeholder = thisTab.get("key") ? "••••••••" : "";
  $("user-field").hidden = !session.user_header || isUsersLink();
  $("user").value = thisTab.get("user")?.id ?? "";
  $("user-link").hidden = !(session.key && thisTab.get("user"));
  $("drop-key").hidden = !thisTab.get("key");
  $("key-dialog").showModal();
}

async function copyUserLink() {
  $("key-dialog").close();
  try {
    const { key, hours } = await ask("link", { json: {} });
    await copy(new URL(`#key=${key}`, location).href, say("copiedLink", hours));
  } catch (problem) {
    toastProblem(problem);
  }
}

$("key").pattern = $("gateway-key").pattern = FITS_A_HEADER;
onSubmit($("needs-key"), () => use($("gateway-key").value));
onSubmit($("key-form"), () => use($("key").value || (thisTab.get("key") ?? ""), $("user").value));
$("drop-key").addEventListener("click", () => {
  if (session.key) thisTab.set("drafts", null);
  use("");
});
$("user-link").addEventListener("click", copyUserLink);
$("cancel-key").addEventListener("click", () => $("key-dialog").close());
for (const id of ["open-key", "enter-key"]) $(id).addEventListener("click", askForKey);
on("session language", nameKey);
