"""Real Firefox, driven over WebDriver BiDi, which needs no driver program."""

import contextlib
import itertools
import json
import shutil
import subprocess

import pytest
import websocket

from driving import PATIENCE, DrivenBrowser, until


class Firefox(DrivenBrowser):
    def __init__(self, socket, downloads):
        self._socket, self._downloads, self._ids = socket, downloads, itertools.count()
        self._call("session.new", capabilities={})
        self._tab = self._call("browsingContext.getTree")["contexts"][0]["context"]

    def _call(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self._socket.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def goto(self, url):
        self._call("browsingContext.navigate", context=self._tab, url=url, wait="complete")

    def reload(self):
        self._call("browsingContext.reload", context=self._tab, wait="complete")

    def evaluate(self, script):
        target = {"context": self._tab}
        reply = self._call("script.evaluate", expression=script, target=target, awaitPromise=True)
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"].get("value")

    def download(self, selector, name):
        self.click(selector)
        file = self._downloads / name
        until(lambda: file.exists() and file.read_bytes().endswith(b"}\n"))  # a whole notebook
        return file.read_text("utf-8")

    def _perform(self, actions):
        self._call("input.performActions", context=self._tab, actions=actions)


@contextlib.contextmanager
def firefox(folder):
    """A Firefox with a fresh profile in `folder`, which saves its downloads there too."""
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        pytest.skip("Firefox is not on PATH")
    profile = folder / "profile"
    profile.mkdir()
    settings = {"browser.download.folderList": 2, "browser.download.dir": str(folder)}
    lines = (f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    (profile / "user.js").write_text("".join(lines))
    command = [program, "--headless", "--no-remote", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "--remote-debugging-port=0"], **quiet) as process:
        try:
            announced = profile / "WebDriverBiDiServer.json"
            until(lambda: announced.exists() and announced.read_text().endswith("}"))
            address = f"ws://127.0.0.1:{json.loads(announced.read_text())['ws_port']}/session"
            socket = websocket.create_connection(address, PATIENCE, suppress_origin=True)
            with contextlib.closing(socket):
                yield Firefox(socket, folder)
        finally:
            process.terminate()
