// Puts the page into the reader's language.
import { emit } from "./dom.js";
import en from "./en.js";
import { preferences } from "./memory.js";
import ru from "./ru.js";

const LANGUAGES = { en, ru };
export let language = preferences.get("language") || (navigator.language.startsWith("ru") ? "ru" : "en");

const filled = (phrase, values) => phrase.replace(/\{(\d)\}/g, (_, number) => values[number]);

/** The phrase of this name, with each `{0}` filled in. */
export const say = (name, ...values) => filled(LANGUAGES[language].phrases[name], values);

/** A message of the proxy's, with each part that the table `messages` has in the reader's words. */
export function translated(message) {
  for (const [english, phrase] of Object.entries(LANGUAGES[language].messages)) {
    const pattern = english.replace(/[.*+?^$()[\]|\\]/g, "\\$&").replaceAll("{}", "(.*?)");
    message = message.replace(new RegExp(pattern, "g"), (_, ...values) => filled(phrase, values));
  }
  return message;
}

/** An entry of the table `kinds`, `reasons` or `outcomes`, if there is one. */
export function lookUp(table, name) {
  const entries = LANGUAGES[language][table];
  return Object.hasOwn(entries, name) ? entries[name] : undefined;
}

export const kindName = (kind) => lookUp("kinds", kind) ?? kind;

/** A moment of today is given by its time alone. */
export function when(moment) {
  const date = new Date(moment);
  const dateStyle = date.toDateString() === new Date().toDateString() ? undefined : "medium";
  return date.toLocaleString(language === "ru" ? "ru" : "en-GB", { dateStyle, timeStyle: "short" });
}

export function switchLanguage() {
  language = language === "ru" ? "en" : "ru";
  preferences.set("language", language);
  translate();
  emit("language");
}

export function translate() {
  document.documentElement.lang = language;
  for (const node of document.querySelectorAll("[data-text], [data-label], [data-hint]")) {
    const { text, label, hint } = node.dataset;
    if (text) node.textContent = say(text);
    if (label) node.setAttribute("aria-label", say(label));
    if (hint) node.setAttribute("placeholder" in node ? "placeholder" : "data-placeholder", say(hint));
  }
}
