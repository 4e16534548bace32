// Texts to try, offered while a conversation is empty. Everyone and everything in them is invented.
import { conversation } from "./conversation.js";
import { $, element, on, redraw } from "./dom.js";
import { replaceText } from "./draft.js";
import { language } from "./words.js";

const SAMPLES = [
  {
    language: "en",
    name: "A tenant’s complaint",
    text: `Write a short, kind reply to our tenant, Mrs Harriet Okonedo of 14 Alder Row, Leeds LS6 2QT. Her boiler has failed twice, and Dev Malhotra from Brightwell Heating Ltd will come on Friday. Harriet is on 07700 900461 or h.okonedo@example.org.`,
  },
  {
    language: "en",
    name: "An error log",
    text: `Why does this payment fail?

09:12:44 WARN card 4111 1111 1111 1111 declined for tobias.wrenfield@example.com
09:12:45 INFO retrying with postgres://billing:Tr0ub4dor-92x@db.internal/orders
09:12:47 ERROR name mismatch: expected "Tobias Wrenfield", MAX_RETRIES = 3`,
  },
  {
    language: "ru",
    name: "Письмо клиенту",
    text: `Напиши вежливый ответ Зиминой Майе Петровне: её заявление принято, договор подпишет Тимофей Харитонов из ООО «Тихая гавань».
Майя Петровна живёт по адресу: г. Тверь, ул. Озёрная, д. 7, кв. 12. Телефон +7 900 555-01-42, почта zimina@example.org.`,
  },
  {
    language: "ru",
    name: "Анкета",
    text: `Составь заявление о приёме на работу с 1 марта.

ФИО: Орехов Лев Ильич, 14.03.1988 г. р.
Паспорт 45 10 123456, СНИЛС 112-233-445 95
Собеседование с Ореховым провела Ольга Коваль.`,
  },
];

function button({ language: lang, name, text }) {
  const click = () => replaceText(text, SAMPLES.map((it) => it.text));
  return element("button", { lang, "data-key": name, click }, name);
}

on("conversation language", () => {
  const ownFirst = SAMPLES.toSorted((a, b) => (b.language === language) - (a.language === language));
  redraw($("samples"), conversation.messages.length ? [] : ownFirst.map(button));
});
