// The choice of a model. If the upstream gives no list, the name is typed, and Send then says what is wrong.
import { isUsersLink } from "./access.js";
import { ask } from "./api.js";
import { $, element, on } from "./dom.js";
import { preferences } from "./memory.js";

const NOT_FOR_CHAT = /embed|whisper|tts|dall-e|moderation/i;

export const chosenModel = () => $($("model").hidden ? "model-list" : "model").value;

async function list() {
  $("send-form").hidden = $("or").hidden = isUsersLink();
  if (isUsersLink()) return;
  const listed = await ask("models").catch(() => null);
  const names = (Array.isArray(listed?.data) ? listed.data : []).map((model) => String(model?.id)).sort();
  const last = preferences.get("model") ?? "";
  $("model-list").replaceChildren(...names.map((name) => element("option", { value: name }, name)));
  $("model-list").value = names.includes(last) ? last : (names.find((name) => !NOT_FOR_CHAT.test(name)) ?? names[0]);
  $("model-list").hidden = !names.length;
  $("model").hidden = $("model").disabled = names.length > 0;
  $("model").value ||= last;
}

$("send-form").addEventListener("change", () => preferences.set("model", chosenModel()));
on("session online", list);
