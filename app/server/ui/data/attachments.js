// Files that are added to the draft: chosen, dropped or pasted. Each has its text, its warnings and a masked copy.
import { Problem, ask } from "./api.js";
import { conversation, refresh } from "./conversation.js";
import { $, element, on, redraw } from "./dom.js";
import { change, draft, draftOf } from "./draft.js";
import { report } from "./notices.js";
import { showTab } from "./tabs.js";
import { say, translated } from "./words.js";

/** By a file's `key`: the file itself, and the address and extension of its masked copy. A reload loses these. */
const copies = new Map();
let reading = 0;

function dropCopy(key) {
  URL.revokeObjectURL(copies.get(key)?.url);
  copies.delete(key);
}

/** The proxy is given only the file's extension, since its name may be personal. */
async function read(file, key, name) {
  const extension = file.name.match(/\.([a-z0-9]{1,10})$/i)?.[1] ?? "";
  const { text, omissions, masked } = await ask(`file?extension=${extension}`, { body: file, conversation: name });
  if (!text.trim() && !masked.is_picture) {
    throw new Problem({ error: { code: "file_unreadable", message: [say("emptyFile"), ...omissions].join(" ") } });
  }
  const bytes = Uint8Array.from(atob(masked.data), (character) => character.charCodeAt(0));
  const blob = new Blob([bytes], { type: masked.is_picture ? "image/png" : "application/octet-stream" });
  copies.set(key, { file, url: URL.createObjectURL(blob), extension: masked.extension, isPicture: masked.is_picture });
  return { key, name: file.name, text, omissions };
}

async function whileReading(work) {
  reading += 1;
  $("reading").hidden = false;
  await work().catch((problem) => report($("file-problem"), problem));
  reading -= 1;
  $("reading").hidden = !reading;
}

async function attach(files) {
  const { name } = conversation;
  if (!name) return;
  report($("file-problem"), null);
  for (const file of files) {
    await whileReading(async () => {
      const added = await read(file, crypto.getRandomValues(new Uint32Array(2)).join("-"), name);
      change({ files: [...draftOf(name).files, added] }, name);
    });
  }
  await refresh();
}

/** A masked copy that was made before a correction could show what is now to be masked. */
async function maskAgain() {
  const stale = draft().files.filter(({ key }) => copies.has(key));
  const files = stale.map(({ key }) => [copies.get(key).file, key, conversation.name]);
  for (const key of copies.keys()) dropCopy(key);
  draw();
  for (const again of files) await whileReading(() => read(...again));
  draw();
}

function row({ key, name, omissions }) {
  const { url, extension, isPicture } = copies.get(key) ?? {};
  const remove = () => {
    dropCopy(key);
    change({ files: draft().files.filter((file) => file.key !== key) });
    $("text").focus();
  };
  const download = { href: url, download: `masked.${extension}`, "data-key": key };
  return element(
    "li",
    { class: "bar" },
    element("strong", { class: "grow" }, name),
    element("button", { class: "quiet close", "aria-label": `${say("remove")}: ${name}`, click: remove }, "×"),
    ...omissions.map((omission) => element("p", { class: "warning" }, translated(omission))),
    isPicture ? element("img", { src: url, alt: say("maskedPicture") }) : "",
    url ? element("p", {}, element("a", download, say("download"))) : "",
  );
}

function draw() {
  redraw($("files"), draft().files.map(row));
}

const hasFiles = (event) => event.dataTransfer.types.includes("Files");
document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dragging");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dragging"));
document.addEventListener("drop", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  showTab("chat");
  attach([...event.dataTransfer.files]);
});
$("text").addEventListener("paste", (event) => {
  const { files, types } = event.clipboardData;
  // Office copies a picture of the text along with the text itself.
  if (!files.length || types.includes("text/plain")) return;
  event.preventDefault();
  attach([...files]);
});
$("choose-file").addEventListener("click", () => $("file").click());
$("file").addEventListener("change", () => {
  attach([...$("file").files]);
  $("file").value = "";
});
on("draft language", draw);
on("opened", () => report($("file-problem"), null));
on("corrected", maskAgain);
