"""`backtrail mark`."""

import os
import subprocess
import sys
from typing import Annotated

import typer

from backtrail_course.course import open_course
from backtrail_course.errors import UserError


def mark(
    chapter: str,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Or the next that is free.")] = 8888,
    browser: Annotated[bool, typer.Option(help="Open the page.")] = True,
) -> None:
    """Mark a chapter by hand, one question at a time, in your browser."""
    course = open_course()
    chapter = course.require(chapter)
    if not course.students(chapter):
        raise UserError(f"nothing has been handed in for {chapter}")
    from backtrail_course.marking.addresses import offer

    address = offer(course.root, chapter)
    if prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX"):
        host = os.environ.get("JUPYTERHUB_PUBLIC_URL", "").removesuffix(prefix)
        where = "Open this address" if host else "Open this, after the host name of your hub"
        return print(f"{where}:\n  {host}{prefix}{address}")
    print(f"Starting a Jupyter server with the page /{address}")
    print("Markers on this machine can share its address. Press Ctrl-C when you are done.")
    command = [
        *(sys.executable, "-m", "jupyter_server", "--ip=127.0.0.1", f"--port={port}"),
        *("--log-level=WARN", "-y"),
        f"--ServerApp.open_browser={browser}",
        f"--ServerApp.default_url=/{address}",
        "--ServerApp.jpserver_extensions=backtrail_course.marking.extension=True",
    ]
    sys.stdout.flush()
    if os.name != "posix":
        raise typer.Exit(subprocess.call(command))
    if os.geteuid() == 0:  # as in a container, where Jupyter would refuse to start
        command.append("--allow-root")
    os.execv(sys.executable, command)
