#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
umask 022
source=/autograder/source
prefix=/opt/backtrail  # outside /autograder, since students' code has to read Python's library
python=$prefix/bin/python

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install -y --no-install-recommends ca-certificates libseccomp2 python3-venv

# The image's Python may be too old for Backtrail, so it only fetches another.
installer=$(mktemp -d)
python3 -m venv "$installer"
"$installer/bin/pip" install --no-cache-dir --only-binary :all: 'py-rattler>=0.9,<0.31'
XDG_CACHE_HOME=$installer "$installer/bin/python" - "$(cat "$source/python-version")" "$prefix" <<'END'
import asyncio, sys
from rattler import VirtualPackage, install, solve

async def fetch(version, prefix):
    wanted = [f"python {version}.*", "pip"]
    found = await solve(["conda-forge"], wanted, virtual_packages=VirtualPackage.detect())
    await install(found, prefix, show_progress=False)

asyncio.run(fetch(*sys.argv[1:]))
END
rm -rf "$installer"

"$python" -m pip install --no-cache-dir --root-user-action ignore -r "$source/requirements.txt"
packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -r "$source"/lib/* "$packages"
"$python" -m compileall -q "$packages/backtrail" "$packages/backtrail_course"
chmod -R a+rX,go-w "$packages/backtrail"
chmod 700 "$packages/backtrail_course"

# Whatever is missing should fail the build, and not the first student.
"$python" -I -c "
import pathlib, pyseccomp, backtrail_course.gradescope.autograder as autograder
autograder.read_plans(pathlib.Path('$source'))"
