"""The live book's Python, in Pyodide under Node: the same kit and session, with no browser."""

import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from backtrail_course.authoring.answers import source_of
from backtrail_course.building.master import master
from backtrail_course.building.release import release
from backtrail_course.publishing.live.page_data import cell_plans
from backtrail_course.publishing.live.site_files import HERE, LiveFiles

_STACK = "--stack-size=500"  # in KiB: what Chromium gives a worker
_SCRIPT = """
import { readFileSync } from "node:fs";
process.on("uncaughtException", (error) => (console.error(String(error)), process.exit(1)));
const [engine, session] = process.argv.slice(1);
const stdLibURL = `${process.cwd()}/library.zip`;
const pyodide = await (await import(engine)).loadPyodide({ stdLibURL });
let outputs;
const post = (json) => outputs.push(JSON.parse(json));
const kit = new Uint8Array(readFileSync("kit.zip")).buffer;
const answer = (await import(session)).startSession(pyodide, kit, null, post);
for (const request of JSON.parse(readFileSync("requests.json"))) {
  outputs = [];
  const began = performance.now(), ok = answer(JSON.stringify(request));
  const seconds = (performance.now() - began) / 1000;
  outputs = outputs.filter((each) => each.kind !== "at");
  console.log(JSON.stringify({ ok, seconds, outputs }));
}
"""


def replies_to(modules, requests, seconds=300):
    """For each request in turn: `ok`, its `outputs`, and the `seconds` that it took."""
    live = LiveFiles(modules)
    addresses = [(modules / "pyodide/pyodide.mjs").as_uri(), (HERE / "worker/python.js").as_uri()]
    with TemporaryDirectory() as folder:
        Path(folder, "kit.zip").write_bytes(live.served[live.kit])
        Path(folder, "library.zip").write_bytes(live.served[f"{live.pyodide}python_stdlib.zip"])
        Path(folder, "requests.json").write_text(json.dumps(requests))
        command = ["node", _STACK, "--input-type=module", "--eval", _SCRIPT, *addresses]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=seconds)
    assert done.returncode == 0, f"after {done.stdout.count(chr(10))} lines: {done.stderr[-1500:]}"
    return list(map(json.loads, done.stdout.splitlines()))


def request(action, earlier, cell, later=()):
    return {"action": action, "earlier": earlier, "cell": cell, "later": list(later), "picks": []}


class Page:
    """A chapter with every exercise answered rightly, which makes requests as its page would."""

    def __init__(self, lesson):
        notebook = release(master(lesson))
        for cell in notebook.cells:
            cell.setdefault("outputs", [])
        self.plans = [plan for plan in cell_plans(notebook) if plan["role"] != "writing"]
        self.sources = {plan["key"]: notebook.cells[plan["index"]].source for plan in self.plans}
        self.sources |= {each.name: source_of(each) for each in lesson.exercises}

    def run(self, key, action="run", **edits):
        at = [plan["key"] for plan in self.plans].index(key)
        code = {k: {"key": k, "source": source} for k, source in (self.sources | edits).items()}
        earlier, later = (
            [code[plan["key"]] for plan in plans if plan["role"] != "test"]
            for plans in (self.plans[:at], self.plans[at + 1 :])
        )
        return request(action, earlier, code[key], later)

    def checks(self, name, **edits):
        keys = [plan["key"] for plan in self.plans if plan.get("tests") == name]
        return [self.run(key, "test", **edits) for key in keys]

    def watch(self, name, **edits):
        return self.run(name, "watch", **edits)
