// The caller's recent requests, and all their conversations in the vault.
import { session } from "./access.js";
import { activity } from "./api.js";
import { titleOf } from "./conversation.js";
import { forget, showDetails } from "./details.js";
import { $, element, on, redraw } from "./dom.js";
import { report } from "./notices.js";
import { kindName, lookUp, say, when } from "./words.js";

const PAGE_ROUTES = { "/ui/api/send": "pageSend", "/ui/api/mask": "pageCopy", "/ui/api/restore": "pageRestore" };
const COLUMNS = {
  time: (it) => when(it.time),
  request: (it) => (PAGE_ROUTES[it.route] ? say(PAGE_ROUTES[it.route]) : element("code", {}, it.route ?? "—")),
  conversation: linkOf,
  masked: (it) => counts(it.shadow ? it.would_mask : it.masked),
  restored: (it) => String(it.restored),
  inventedColumn: (it) => element("span", { class: it.invented ? "bad" : null }, String(it.invented)),
  added: (it) => milliseconds(it.added_seconds),
  outcome,
};

let pages = 1;
let version = 0;

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const milliseconds = (seconds) => (seconds == null ? "—" : say("milliseconds", Math.round(seconds * 1000)));
const chip = (kind, text) => element("mark", { class: "count", "data-kind": kind }, text);

function link(id, key, title) {
  return element("button", { class: "link", "data-key": key, click: () => showDetails(id) }, title);
}

/** A conversation that is not listed is either on a later page or gone. */
function linkOf(request, { conversations, next }) {
  const listed = conversations.find((it) => it.id === request.conversation);
  if (!request.conversation) return "—";
  if (!listed && !next) return element("span", { class: "muted" }, say("gone"));
  return link(request.conversation, request.request_id, listed ? titleOf(listed) : say("open"));
}

function counts(masked) {
  const chips = Object.entries(masked).map(([kind, count]) => chip(kind, `${kindName(kind)} × ${count}`));
  return chips.length ? element("span", { class: "chips" }, ...chips) : "—";
}

function outcome({ outcome: code, status, is_refusal: isRefusal, shadow }) {
  if (shadow) return element("span", { class: "warning" }, say("sentUnmasked"));
  const words = lookUp("outcomes", code) ?? code;
  const attributes = { class: status >= 400 || isRefusal ? "bad" : null, title: `HTTP ${status ?? "—"}, ${code}` };
  return element("span", attributes, isRefusal ? say("refused", words) : words);
}

function drawRequests(found) {
  const columns = Object.entries(COLUMNS);
  const cells = (it) => columns.map(([name, cell]) => element("td", { "data-column": say(name) }, cell(it, found)));
  redraw($("columns"), columns.map(([name]) => element("th", { scope: "col" }, say(name))));
  redraw($("request-rows"), found.requests.map((it) => element("tr", {}, ...cells(it))));
  $("requests").hidden = !found.requests.length;
  $("no-requests").hidden = found.requests.length > 0;
}

function drawTotals(requests) {
  const times = requests.map((it) => it.added_seconds).filter((seconds) => seconds != null);
  const totals = {
    totalMasked: sum(requests.flatMap((it) => Object.values(it.masked))),
    totalAdded: milliseconds(times.sort((a, b) => a - b)[times.length >> 1]),
    totalInvented: sum(requests.map((it) => it.invented)),
    totalRefused: requests.filter((it) => it.is_refusal).length,
  };
  const tile = ([name, value]) =>
    element("div", { class: "card" }, element("dt", {}, say(name)), element("dd", {}, String(value)));
  redraw($("totals"), requests.length ? Object.entries(totals).map(tile) : []);
}

function conversationRow(it) {
  const label = `${say("forget")}: ${titleOf(it)}`;
  const button = { class: "quiet end", "aria-label": label, "data-key": `forget ${it.id}`, click: () => forget(it) };
  const values = element("span", { class: "chips" }, ...it.values.map(({ kind, text }) => chip(kind, text)));
  return element(
    "li",
    { class: "row" },
    element("div", { class: "grow" }, link(it.id, it.id, titleOf(it)), values),
    element("span", { class: "muted" }, when(it.updated * 1000)),
    element("button", button, say("forget")),
  );
}

async function refresh() {
  if (!session || $("activity").hidden) return;
  const asked = (version += 1);
  const { problem, ...found } = await activity(pages).catch((problem) => ({ problem }));
  if (asked !== version) return;
  report($("activity-problem"), problem);
  if (problem) return;
  drawTotals(found.requests);
  drawRequests(found);
  redraw($("conversations"), found.conversations.map(conversationRow));
  $("older").hidden = !found.next;
  $("other-key").hidden = Boolean(session.key);
}

$("base-url").textContent = new URL("../v1", location.href).href;
$("older").addEventListener("click", () => {
  pages += 1;
  $("conversations").focus({ preventScroll: true });
  refresh();
});
on("tab checked renamed forgotten language", refresh);
