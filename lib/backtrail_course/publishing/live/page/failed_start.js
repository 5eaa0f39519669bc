// Why Python cannot start. Each sentence rests on something that was seen, here and now.

/** @import { Chapter } from "../protocol.js" */

const ENGINE = ["pyodide.asm.js", "pyodide.asm.wasm", "pyodide-lock.json", "python_stdlib.zip"];
const PATIENCE = 15_000; // milliseconds, for a file's first bytes
const TELL = "Tell whoever put the book online.";

/** Why code cannot be run here at all, or "" if it may be. */
export const OBSTACLE = obstacle();

function obstacle() {
  if (location.protocol === "file:") {
    return (
      "Python cannot start on a page that was opened from disk. Open a terminal in the book's " +
      "folder, run  python3 -m http.server --bind 127.0.0.1  and go to http://127.0.0.1:8000/."
    );
  }
  const lacking = ["WebAssembly", "Worker"].find((name) => !Reflect.get(self, name));
  if (!lacking) return "";
  const name = lacking === "Worker" ? "Web Workers" : lacking;
  return `Python needs ${name}, which this browser lacks or has turned off. Try another browser.`;
}

/** @param {string} what */
export const forbidden = (what) =>
  `Python cannot start, since this site's Content-Security-Policy does not allow ${what}. ${TELL}`;

/** @type {SecurityPolicyViolationEvent[]} */
const refusals = [];
document.addEventListener("securitypolicyviolation", (event) => {
  if (event.disposition === "enforce") refusals.push(event);
});

/**
 * Asks again for each of Python's files, and resolves to a sentence for the reader.
 * @param {Chapter} chapter
 * @param {string} said by the browser, or ""
 */
export async function whyNotStarted({ worker, runtime }, said) {
  const engine = ENGINE.map((name) => runtime.pyodide + name);
  const files = [worker, ...engine, runtime.kit, runtime.files].filter(Boolean);
  const faults = await Promise.all(files.map(faultOf));
  await new Promise((resolve) => setTimeout(resolve, 50)); // a refusal is announced after it
  const addresses = files.map((file) => new URL(file, location.href).href);
  const refusal = refusals.find(({ blockedURI }) => addresses.includes(blockedURI));
  if (refusal) return forbidden(`it to load its own files (${refusal.effectiveDirective})`);
  const fault = faults.find(Boolean);
  if (fault) return fault;
  const quoted = said && ` The error was: ${said.slice(-300)}`;
  return `Python could not start, and this page cannot tell why. Try again, or try another browser.${quoted}`;
}

/** @param {string} file @returns {Promise<string>} what is wrong with it, or "" */
async function faultOf(file) {
  const unwanted = new AbortController();
  const timer = setTimeout(() => unwanted.abort(), PATIENCE);
  const get = (/** @type {string} */ address) =>
    fetch(address, { cache: "no-store", signal: unwanted.signal });
  try {
    const response = await get(file);
    if (response.status === 404) {
      const page = await get(location.href);
      const text = page.ok ? await page.text() : "";
      // A rebuild gives changed files new names, and each page lists those that it needs.
      const name = file.split("/")[1];
      return text.includes('id="live-chapter"') && !text.includes(name)
        ? "This book has been updated since you opened the page. Reload the page to go on."
        : `Python cannot start, since the site has no file ${file}. ${TELL}`;
    }
    if (!response.ok) {
      return `Python cannot start, since the site answered with error ${response.status} when asked for ${file}. Reload the page, or try again later.`;
    }
    const start = await response.body?.getReader().read();
    return /^\s*</.test(new TextDecoder().decode(start?.value?.slice(0, 100)))
      ? `Python cannot start, since a web page came in place of ${file}. Reload the page, in case you have to log in again.`
      : "";
  } catch {
    return `Python cannot start, since ${file} could not be fetched. Check your connection and try again.`;
  } finally {
    clearTimeout(timer);
    unwanted.abort();
  }
}
