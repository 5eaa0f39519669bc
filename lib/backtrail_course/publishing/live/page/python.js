// The page's side of the worker: start it when it is first needed, ask it things, and stop it.

/** @import { Chapter, Output, Reply, Request } from "../protocol.js" */
import { forbidden, OBSTACLE, whyNotStarted } from "./failed_start.js";

const OVERFLOW =
  "The calls went deeper than this browser allows. Look for a recursion whose base case is " +
  "missing or never reached.";
const CRASH = "Python has stopped working, and will start afresh when you try again.";

/** A request that ended with no answer. Its message is for the reader. */
export class Interrupted extends Error {}

export class Python {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {((reply: Reply | Interrupted) => void) | null} */
  #listener = null;
  #chapter;
  /** Whether it has started, so that a request need not wait for that. */
  isReady = false;
  onready = () => {};

  /** @param {Chapter} chapter */
  constructor(chapter) {
    this.#chapter = chapter;
  }

  start() {
    if (this.#worker || OBSTACLE) return;
    try {
      this.#worker = this.#newWorker();
    } catch (error) {
      // Later, so that the request which needed it is told.
      queueMicrotask(() => this.#receive({ kind: "failed", cause: "start", text: String(error) }));
    }
  }

  #newWorker() {
    const absolute = (/** @type {string} */ path) => path && new URL(path, location.href).href;
    const { pyodide, kit, files } = this.#chapter.runtime;
    const worker = new Worker(this.#chapter.worker, { type: "module" });
    worker.onmessage = ({ data }) => worker === this.#worker && this.#receive(JSON.parse(data));
    worker.onerror = ({ message }) =>
      worker === this.#worker &&
      this.#receive({ kind: "failed", cause: this.isReady ? "other" : "start", text: message ?? "" });
    worker.postMessage({ pyodide: absolute(pyodide), kit: absolute(kit), files: absolute(files) });
    return worker;
  }

  /**
   * Resolves to whether the request ran with no error. Only one may be under way.
   * @param {Request} request
   * @param {(output: Output) => void} show
   * @returns {Promise<boolean>}
   */
  ask(request, show) {
    if (OBSTACLE) return Promise.reject(new Interrupted(OBSTACLE));
    this.start();
    this.#worker?.postMessage(request);
    return new Promise((resolve, reject) => {
      this.#listener = (reply) => {
        if (reply instanceof Interrupted) reject(reply);
        else if (reply.kind === "done") {
          this.#listener = null;
          resolve(reply.ok);
        } else if (reply.kind !== "failed") show(reply);
      };
    });
  }

  /** Ending the worker stops anything, even one long call into C. All work is on the page. */
  stop() {
    this.#end(() => "Stopped.");
    this.start(); // while the reader mends the code
  }

  /** @param {Reply} reply */
  #receive(reply) {
    if (reply.kind === "failed") {
      const why = {
        start: () => whyNotStarted(this.#chapter, reply.text),
        eval: () => forbidden("'unsafe-eval'"),
        overflow: () => OVERFLOW,
        other: () => `${CRASH} (${reply.text.slice(-300)})`,
      };
      return this.#end(why[reply.cause]);
    }
    if (!this.isReady) {
      this.isReady = true;
      this.onready();
    }
    this.#listener?.(reply);
  }

  /** @param {() => string | Promise<string>} why is asked only if a request is under way */
  async #end(why) {
    const listener = this.#listener;
    this.#listener = null;
    this.#worker?.terminate();
    this.#worker = null;
    this.isReady = false;
    listener?.(new Interrupted(await why()));
  }
}
