// Asks the server. While it is away every question waits, so that the page goes on when it is back.

import { part } from "./state.js";
import { sentence } from "./words.js";

const RETRY_MS = 500;
const SLOWEST_POLL_MS = 120;

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

async function attempt(question, body) {
  try {
    const response = await fetch(`/api/${question}`, { method: "POST", body });
    const type = response.headers.get("content-type");
    // Plain text is not an answer, but the server closing a connection that had been idle.
    return type?.startsWith("text/plain") ? null : { isOk: response.ok, type, bytes: await response.arrayBuffer() };
  } catch {
    return null;
  }
}

// The answer's `type` and `bytes`. A refusal is thrown, with its reason as a sentence.
export async function fetchAnswer(question, content = null) {
  const body = content instanceof Blob ? content : JSON.stringify(content);
  let answer = (await attempt(question, body)) ?? (await attempt(question, body));
  while (!answer) {
    part("restart").textContent = `--port ${location.port || 80}`;
    part("offline").hidden = false;
    await pause(RETRY_MS);
    answer = await attempt(question, body);
  }
  part("offline").hidden = true;
  if (!answer.isOk) throw new Error(sentence(parse(answer.bytes).error));
  return answer;
}

export const ask = async (question, content) => parse((await fetchAnswer(question, content)).bytes);

// A place for one search. Wanting another, or none, stops the one that is running.
export class SearchSlot {
  running = null;

  // A search starts only after `delay`, so that stepping quickly through a game starts none.
  constructor(delay = 0) {
    this.delay = delay;
    addEventListener("pagehide", () => this.running && navigator.sendBeacon("/api/stop", JSON.stringify(this.running.name)));
  }

  // `onNews` gets `found`, `done` and `failure` whenever they change. The same task for the same
  // `subject` is not started twice.
  want(task, subject, onNews) {
    const key = JSON.stringify(task ?? null);
    if (task && this.running?.key === key && this.running.subject === subject) return;
    this.running = task ? { key, subject, name: crypto.randomUUID() } : null;
    if (task) this.follow(this.running, task, onNews);
  }

  async follow(search, task, onNews) {
    const isWanted = () => this.running === search;
    await pause(this.delay);
    if (!isWanted()) return;
    let version = 0;
    for (let wait = 10; isWanted(); wait = Math.min(1.5 * wait, SLOWEST_POLL_MS)) {
      const refused = ({ message }) => ({ found: null, done: true, message });
      const status = await ask("search", { name: search.name, task }).catch(refused);
      if (!isWanted()) break;
      const failure = status.message ?? (status.failure && sentence(status.failure));
      if (status.done || (status.found !== null && status.version !== version)) onNews({ ...status, failure });
      if (status.done) return;
      version = status.version;
      await pause(wait);
    }
    ask("stop", search.name);
  }
}
