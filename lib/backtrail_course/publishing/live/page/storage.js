// A chapter's work in localStorage. Each cell has an entry, so two tabs can write in two cells.

/** @typedef {"work" | "result" | "trial" | "adopted"} Kind */

// Other courses may share the host. site_files.py writes this one's id in front of the script.
const BOOK = `backtrail ${Reflect.get(self, "BACKTRAIL_BOOK")} `;
// Moodle raises this number whenever the resource's settings are saved.
const REVISION = /(?<start>\/mod_resource\/content\/)(?<number>\d+)\//;

export class Store {
  /** @type {Map<string, string | null>} what the browser has refused to keep */
  #unsaved = new Map();
  #prefix;
  /** Called when `isSafe` may have changed. */
  onwrite = () => {};

  /** @param {string} chapter */
  constructor(chapter) {
    this.#prefix = `${BOOK}${JSON.stringify(chapter)} `;
    this.#adopt(chapter);
  }

  /**
   * Copies in, once, what earlier books kept under the page's path. Nothing is replaced or removed.
   * @param {string} chapter
   */
  #adopt(chapter) {
    const unrevised = (/** @type {string} */ path) => path.replace(REVISION, "$<start>");
    const revision = (/** @type {string} */ path) => Number(path.match(REVISION)?.groups?.number);
    const here = unrevised(new URL(".", location.href).pathname);
    const paths = [...new Set(storedNames().flatMap((name) => name.match(/^backtrail (\/\S*) /)?.[1] ?? []))]
      .filter((path) => unrevised(path) === here && !this.read("adopted", path))
      .sort((one, other) => revision(other) - revision(one));
    for (const path of paths) {
      for (const kind of /** @type {const} */ (["work", "result"])) {
        const start = `backtrail ${path} ${JSON.stringify(chapter)} ${kind} `;
        for (const name of storedNames().filter((name) => name.startsWith(start))) {
          const key = name.slice(start.length);
          if (this.read(kind, key) === null) this.write(kind, key, localStorage.getItem(name));
        }
      }
      if (this.isSafe) this.write("adopted", path, "yes");
    }
  }

  /** @param {Kind} kind @returns the keys under which something of that kind is kept */
  keys(kind) {
    const start = `${this.#prefix}${kind} `;
    return [...new Set([...storedNames(), ...this.#unsaved.keys()])]
      .filter((name) => name.startsWith(start))
      .map((name) => name.slice(start.length))
      .filter((key) => this.read(kind, key) !== null);
  }

  /** Finds out whether saving works, before there is anything to lose. */
  tryOut() {
    this.write("trial", "", "kept");
  }

  /** Whether the browser holds all the work, as far as it has been asked to. */
  get isSafe() {
    return this.#unsaved.size === 0;
  }

  /** @param {Kind} kind @param {string} key */
  read(kind, key) {
    const name = `${this.#prefix}${kind} ${key}`;
    if (this.#unsaved.has(name)) return this.#unsaved.get(name) ?? null;
    try {
      return localStorage.getItem(name);
    } catch {
      return null; // storage is blocked
    }
  }

  /** @param {Kind} kind @param {string} key @param {string | null} text */
  write(kind, key, text) {
    this.#unsaved.set(`${this.#prefix}${kind} ${key}`, text);
    for (const [name, value] of this.#unsaved) {
      if (keep(name, value)) this.#unsaved.delete(name);
    }
    this.onwrite();
  }
}

function storedNames() {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // storage is blocked
  }
}

/** @param {string} name @param {string | null} text @returns {boolean} whether it was kept */
function keep(name, text) {
  try {
    if (text === null) localStorage.removeItem(name);
    else localStorage.setItem(name, text);
    return true;
  } catch {
    return false; // storage is full, or blocked
  }
}

/** @param {() => void} listener called whenever another tab may have written */
export function onChangeElsewhere(listener) {
  // A tab that was frozen, or kept for the Back button, has missed its storage events.
  for (const type of ["storage", "pageshow", "focus"]) addEventListener(type, listener);
  document.addEventListener("visibilitychange", listener);
}
