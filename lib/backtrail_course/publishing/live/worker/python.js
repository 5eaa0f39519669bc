// Puts the kit into Pyodide. The tests do the same under Node.

import { guardStack } from "./stack_guard.js";

/**
 * @param {import("pyodide").PyodideAPI} pyodide
 * @param {ArrayBuffer} kit
 * @param {ArrayBuffer | null} files
 * @param {(json: string) => void} post takes each output
 * @returns {(json: string) => boolean} carries out a request
 */
export function startSession(pyodide, kit, files, post) {
  const packages = String(pyodide.runPython("import site; site.getsitepackages()[0]"));
  pyodide.unpackArchive(kit, "zip", { extractDir: packages });
  const session = pyodide.pyimport("live_session.requests").PageKernel(post);
  if (files) pyodide.unpackArchive(files, "zip"); // last, since one may be named like a module
  guardStack(pyodide);
  return session.answer;
}
