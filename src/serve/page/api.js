// Asking the server. A reply is a line of JSON for each message, and may end in a file.
import {byId} from './dom.js';

/**
 * @typedef {import('./charts.js').Spec} Spec
 * @typedef {{key: string, group: string, label: string, help: string, choices: string[], value: string, usual: string}} Control
 * @typedef {{from: string, by: string, remark: string, mean: number, verdict: string}} Change
 * @typedef {{figure: string, label: string, help: string, value: string, remark: string, mean: number | null, change: Change | null}} Tile
 * @typedef {{key: string, label: string, help: string}} Key
 * @typedef {{flag: string, value: string, help: string}} LogField
 * @typedef {{start: string, scenarios: string[], logFields: LogField[], mostBytes: number}} About
 *
 * @typedef {object} Figures
 * @property {string} answer
 * @property {string} subject
 * @property {number} done
 * @property {number} wanted
 * @property {boolean} isSettled
 * @property {Tile[]} tiles
 * @property {string} outlook
 * @property {string[]} warnings
 * @property {Spec[]} charts
 *
 * @typedef {object} Messages
 * @property {{controls?: Control[], figures?: Figures}} answer
 * @property {{key: string, offers: string[]}} offers
 * @property {{keys: Key[]}} keys
 * @property {{chart: Spec, replications: number, isSettled: boolean}} curve
 * @property {{floor: import('./floor-state.js').Recording}} floor
 * @property {{scenario?: string, command?: string, download?: string, file?: Blob}} export
 * @property {{readAs?: string, reading?: string[][], forecast?: import('./log.js').Forecast}} log
 */

/** Input that the server does not take, as against a failure of its own. */
export class Refusal extends Error {}

/** @param {boolean} isGone */
function showGone(isGone) {
  byId('gone').hidden = !isGone;
}

/** @returns {Promise<About>} */
export async function askAbout() {
  try {
    const about = await (await fetch('about')).json();
    showGone(false);
    return about;
  } catch (error) {
    showGone(true);
    throw error;
  }
}

/** @param {ReadableStream<Uint8Array<ArrayBuffer>>} stream */
async function* messagesIn(stream) {
  const reader = stream.getReader();
  /** @type {Uint8Array<ArrayBuffer>[]} */
  let parts = [];
  let download = '';
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    let rest = read.value;
    for (let end = rest.indexOf(10); end >= 0 && !download; end = rest.indexOf(10)) {
      const message = JSON.parse(await new Blob([...parts, rest.subarray(0, end)]).text());
      [parts, rest, download] = [[], rest.subarray(end + 1), message.download];
      if (!download) yield message;
    }
    parts.push(rest);
  }
  if (download) yield {download, file: new Blob(parts)};
}

/**
 * One kind of question, of which only the last is worked on.
 * @template {keyof Messages} Path
 */
export class Channel {
  #path;
  #work = new AbortController();

  /** @param {Path} path */
  constructor(path) {
    this.#path = path;
  }

  cancel() {
    this.#work.abort();
    this.#work = new AbortController();
  }

  /**
   * @param {object} question It goes as JSON, unless it is a file.
   * @param {(message: Messages[Path]) => void} take
   * @param {(error: Error) => void} fail
   */
  async ask(question, take, fail, query = '') {
    this.cancel();
    const {signal} = this.#work;
    try {
      const body = question instanceof Blob ? question : JSON.stringify(question);
      const headers = {'Content-Type': 'application/octet-stream'};
      const response = await fetch(this.#path + query, {method: 'POST', body, headers, signal});
      if (!response.ok || !response.body) throw new Refusal(await response.text());
      for await (const message of messagesIn(response.body)) {
        if (signal.aborted) return;
        if (message.refusal) throw new Refusal(message.refusal.replaceAll('--set: ', ''));
        if (message.failure) throw new Error(`The simulation failed: ${message.failure}.`);
        take(message);
      }
    } catch (error) {
      if (signal.aborted) return;
      // That is how fetch tells of a connection that failed.
      if (error instanceof TypeError) askAbout().catch(() => {});
      fail(
        error instanceof TypeError
          ? new Error('The server did not answer.')
          : /** @type {Error} */ (error),
      );
    }
  }
}
