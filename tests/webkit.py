"""Real WebKitGTK, which has Safari's engine, driven by WebKitWebDriver on a virtual screen."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess

import pytest
import requests

from driving import PATIENCE, DrivenBrowser, until

LOOPBACK = "127.0.0.1"
# The browser would ask where to save a file, in a dialog that WebDriver cannot reach.
_TAKE_DOWNLOAD = """HTMLAnchorElement.prototype.click = function () {
    (self.downloads ??= {})[this.download] = fetch(this.href).then((file) => file.text());
}; 0"""


class WebKit(DrivenBrowser):
    def __init__(self, http, port):
        self._http, self._address = http, f"http://{LOOPBACK}:{port}/session"
        wanted = {"timeouts": {"script": PATIENCE * 1000}}
        self._address += "/" + self._call("", capabilities={"alwaysMatch": wanted})["sessionId"]

    def _call(self, path, **body):
        reply = self._http.post(self._address + path, json=body, timeout=PATIENCE)
        assert reply.ok, reply.text
        return reply.json()["value"]

    def goto(self, url):
        self._call("/url", url=url)

    def reload(self):
        self._call("/refresh")

    def evaluate(self, script):
        return self._call("/execute/sync", script="return (0, eval)(arguments[0])", args=[script])

    def download(self, selector, name):
        self.evaluate(_TAKE_DOWNLOAD)
        self.click(selector)
        return self.wait_for(f"self.downloads?.[{json.dumps(name)}]")

    def _perform(self, actions):
        self._call("/actions", actions=actions)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


@contextlib.contextmanager
def webkit(folder):
    """A WebKit that keeps all its files in `folder`."""
    if not (shutil.which("WebKitWebDriver") and shutil.which("xvfb-run")):
        pytest.skip("WebKitWebDriver and xvfb-run are not both on PATH")
    with socket.create_server((LOOPBACK, 0)) as free:  # the driver cannot choose a port itself
        port = free.getsockname()[1]
    settings = {
        **dict.fromkeys(["HOME", "TMPDIR", "XDG_RUNTIME_DIR"], str(folder)),
        "PATH": os.environ["PATH"],
        "NO_AT_BRIDGE": "1",  # there is no desktop,
        "WEBKIT_DISABLE_COMPOSITING_MODE": "1",  # and no graphics card
    }
    command = ["xvfb-run", "-a", "WebKitWebDriver", f"--host={LOOPBACK}", f"--port={port}"]
    with (
        subprocess.Popen(command, env=settings, start_new_session=True) as process,
        requests.Session() as http,
    ):
        http.trust_env = False  # no proxy
        try:
            until(lambda: process.poll() is not None or _is_listening(port))
            yield WebKit(http, port)
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)  # the screen, the driver and the browser
