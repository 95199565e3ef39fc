"""Asks Git about a repository on this machine."""

import os
import shutil

from wizard.host import local_host

_LONGEST_WAIT = 5
_READ_ONLY = ("-c", "core.fsmonitor=false", "-c", "protocol.allow=never")
"""A repository's own settings could otherwise start a program, and a partial clone would fetch what it lacks."""


def last_commit_time(folder: str, *patterns: str) -> float | None:
    """Give when the files that match were last committed, in seconds since 1970. None where Git cannot say."""
    git = shutil.which("git")
    if git is None or not os.path.isabs(git):  # Windows looks in the working folder first, which may be the project's
        return None
    host = local_host()
    command = [git, "-C", folder, *_READ_ONLY, "rev-list", "-1", "--timestamp", "HEAD", "--", *patterns]
    try:
        return float(host.output_of(command, host.environ(), _LONGEST_WAIT)[0].split()[0])
    except (OSError, IndexError, ValueError):
        return None
