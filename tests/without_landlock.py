"""Run a command as on a kernel that has no Landlock: python without_landlock.py COMMAND..."""

import errno
import os
import sys

import pyseccomp as seccomp

if __name__ == "__main__":
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    for name in ("landlock_create_ruleset", "landlock_add_rule", "landlock_restrict_self"):
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), name)
    calls.load()
    os.execvp(sys.argv[1], sys.argv[1:])
