// The Web Worker. Its first message is the Runtime, and each later one a Request.

/** @import { Reply, Runtime } from "../protocol.js" */
import { loadPyodide } from "pyodide";
import { startSession } from "./python.js";

const MOST_PAGES = 16 * 1024; // of 64 KiB, so one gibibyte: past that a small device ends the tab

/** @param {Reply} reply */
const post = (reply) => self.postMessage(JSON.stringify(reply));

/** @param {"start" | "eval" | "overflow" | "other"} cause @param {unknown} error */
const fail = (cause, error) =>
  post({ kind: "failed", cause, text: String(Object(error).message ?? error) });

/**
 * Pyodide waits for ever after a failed download or compilation, so the page is told from here.
 * @param {unknown} error @returns {never}
 */
function failToStart(error) {
  fail("start", error);
  throw error;
}

const plainFetch = self.fetch;

/** @param {RequestInfo | URL} address @param {RequestInit} [options] */
async function fetchToStart(address, options) {
  const response = await plainFetch(address, options).catch(failToStart);
  if (!response.ok) failToStart(`error ${response.status} for ${address}`);
  const type = "application/wasm"; // which a host may not know
  const isMistyped = String(address).endsWith(".wasm") && response.headers.get("content-type") !== type;
  return isMistyped ? new Response(response.body, { headers: { "content-type": type } }) : response;
}

const { instantiateStreaming } = WebAssembly;
WebAssembly.instantiateStreaming = (...given) => instantiateStreaming(...given).catch(failToStart);

// Python meets this refusal as a MemoryError.
const { grow } = WebAssembly.Memory.prototype;
WebAssembly.Memory.prototype.grow = function (pages) {
  if (this.buffer.byteLength / 65536 + pages > MOST_PAGES) throw new RangeError("out of memory");
  return grow.call(this, pages);
};

/** @param {string} address */
const bytes = async (address) => (await fetch(address)).arrayBuffer();

/** @param {Runtime} runtime */
async function start(runtime) {
  self.fetch = fetchToStart;
  const engine = import(`${runtime.pyodide}pyodide.asm.js`);
  const [pyodide, kit, files] = await Promise.all([
    loadPyodide({
      indexURL: runtime.pyodide,
      createPyodideModule: async (settings) => (await engine).default(settings),
    }),
    bytes(runtime.kit),
    runtime.files ? bytes(runtime.files) : null,
    engine,
  ]);
  self.fetch = plainFetch;
  return startSession(pyodide, kit, files, (json) => self.postMessage(json));
}

/** @param {unknown} error */
const crash = (error) =>
  fail(/call stack|too much recursion/i.test(String(error)) ? "overflow" : "other", error);

self.onmessage = (first) => {
  self.onmessage = null;
  try {
    self.eval("0"); // the kit's time limits need it, and a policy that allows it allows WebAssembly
  } catch (error) {
    return fail("eval", error);
  }
  const session = start(first.data).catch(failToStart);
  self.onmessage = ({ data }) =>
    session.then((answer) => post({ kind: "done", ok: answer(JSON.stringify(data)) })).catch(crash);
};
