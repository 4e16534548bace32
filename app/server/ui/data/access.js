// Checks who is looking, at the start and every few seconds, and locks the page if the proxy won't have them.
import { ask } from "./api.js";
import { $, emit } from "./dom.js";
import { thisTab } from "./memory.js";
import { report, toastProblem } from "./notices.js";

const CHECK_MS = 3000;

/** The caller's key, user and permissions. Null while the page is locked. */
export let session = null;

/** Whether the caller came by a user's link, which opens their own data and reaches no model. */
export const isUsersLink = () => Boolean(thisTab.get("key")?.startsWith("nym-user."));

/** A secret leaves the address bar at once, so that it is not bookmarked or shown on a shared screen. */
function takeLink() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const name of ["token", "key"].filter((name) => given.has(name))) {
    thisTab.set(name, given.get(name).replace(/[^!-~]/g, ""));
    if (name === "key") thisTab.set("user", null);
    history.replaceState(null, "", location.pathname);
  }
}

export async function enter() {
  takeLink();
  try {
    admit(await ask("session"));
  } catch (problem) {
    if (problem.code === "invalid_api_key" && thisTab.get("key")) {
      thisTab.set("key", null);
      toastProblem(problem);
      return enter();
    }
    if (!session) lock(problem);
    // A reload leaves nothing of the caller's in the page.
    else if ([401, 403].includes(problem.status)) location.reload();
  }
}

function admit(fresh) {
  const [previous, person] = [session, [fresh.key, fresh.user].join("\n")];
  if (person !== thisTab.get("person")) {
    for (const name of ["conversation", "unstored", "drafts"]) thisTab.set(name, null);
    thisTab.set("person", person);
    if (previous) return location.reload();
  }
  session = fresh;
  $("locked").hidden = true;
  for (const id of ["page", "tabs", "open-key"]) $(id).hidden = false;
  $("shadow").hidden = !session.shadow;
  if (!previous) emit("entered");
  if (JSON.stringify(previous) !== JSON.stringify(session)) emit("session");
  emit("checked");
}

function lock(problem) {
  const needsToken = problem.code === "page_token_needed";
  const needsKey = !needsToken && [401, 403].includes(problem.status);
  const isOnlyAsking = needsToken || (needsKey && !thisTab.get("key"));
  $("locked").hidden = false;
  $("needs-token").hidden = !needsToken;
  $("needs-key").hidden = !needsKey;
  $("retry").hidden = needsToken || needsKey;
  report($("locked-problem"), isOnlyAsking ? null : problem);
  if (needsKey) $("gateway-key").focus();
}

function check() {
  if (session && !document.hidden) enter();
}

setInterval(check, CHECK_MS);
document.addEventListener("visibilitychange", () => {
  check();
  if (session && !document.hidden) emit("returned");
});
addEventListener("hashchange", enter);
$("retry").addEventListener("click", enter);
