// Calls the proxy.
import { emit } from "./dom.js";
import { thisTab } from "./memory.js";

let isOffline = false;

export class Problem extends Error {
  /** `body` is the proxy's own error, or whatever the upstream made of one. */
  constructor(body, status) {
    super(reasonsIn(body).join(" ") || (status ? `HTTP ${status}` : ""));
    this.code = body?.error?.code;
    this.status = status;
  }
}

/** Servers put the reason under one of a few names, alone or in a list. */
function reasonsIn(body) {
  if (typeof body === "string") return [body];
  if (!body || typeof body !== "object") return [];
  const parts = Array.isArray(body) ? body : [body.error, body.message, body.detail, body.msg];
  return [...new Set(parts.flatMap(reasonsIn))];
}

/** A header's value is bytes, which a browser takes as one character each. */
const asBytes = (text) => String.fromCharCode(...new TextEncoder().encode(text));

async function call(route, { json, body, conversation, signal } = {}) {
  const [key, user] = [thisTab.get("key"), thisTab.get("user")];
  const headers = {
    "x-nymgate-page-token": thisTab.get("token") ?? "",
    ...(key && { authorization: `Bearer ${key}` }),
    ...(user && { [user.header]: asBytes(user.id) }),
    ...(conversation && { "x-conversation-id": conversation }),
    ...(json && { "content-type": "application/json" }),
  };
  body ??= json && JSON.stringify(json, (_, value) => value?.toWellFormed?.() ?? value);
  const response = await fetch(`api/${route}`, { method: body ? "POST" : "GET", headers, body, signal }).catch(cut);
  if (isOffline) {
    isOffline = false;
    emit("online");
  }
  if (!response.ok) throw new Problem(await response.json().catch(() => null), response.status);
  return response;
}

function cut(error) {
  if (error.name === "AbortError") throw error;
  isOffline = true;
  throw new Problem({ error: { code: "offline", message: "Check that nymgate serve is still running." } });
}

export async function ask(route, options) {
  return (await call(route, options)).json().catch(cut);
}

/** Once the call is accepted, gives the lines of its answer as they come. */
export async function stream(route, options) {
  return lines((await call(route, options)).body.pipeThrough(new TextDecoderStream()).getReader());
}

async function* lines(reader) {
  for (let rest = ""; ; ) {
    const { done, value } = await reader.read().catch(cut);
    if (done) return;
    const whole = (rest + value).split("\n");
    rest = whole.pop();
    yield* whole.map((line) => JSON.parse(line));
  }
}

/** The first `pages` pages of the conversations whose names start with `prefix`, and the recent requests. */
export async function activity(pages, prefix = "") {
  const query = { prefix, values: 1 };
  const all = await ask(`activity?${new URLSearchParams(query)}`);
  for (let page = 1; page < pages && all.next; page += 1) {
    const { conversations, next } = await ask(`activity?${new URLSearchParams({ ...query, after: all.next })}`);
    all.conversations.push(...conversations);
    all.next = next;
  }
  return all;
}
