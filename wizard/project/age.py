"""When a project's code was last changed. It cannot have been written for a later TensorFlow."""

import contextlib
import os
from collections import Counter
from collections.abc import Sequence
from datetime import date
from pathlib import Path

from wizard.host.git import last_commit_time
from wizard.project.releases import published

_MOST_FILES = 300


def last_changed(folder: str, code_files: Sequence[str]) -> str:
    """Give the day as YYYY-MM-DD; empty where it is unknown, or before TensorFlow 1.0 and so probably made up."""
    times = []
    for file in code_files[:_MOST_FILES]:
        with contextlib.suppress(OSError):
            times.append(os.stat(os.path.join(folder, file)).st_mtime)
    if not times:
        return ""
    # GitHub's ZIP gives every file the last commit's time. The few that the user has edited since do not count.
    usual, count = Counter(times).most_common(1)[0]
    changed = usual if count > len(times) / 2 else max(times)
    if any(os.path.exists(each / ".git") for each in (Path(folder), *Path(folder).parents)):
        changed = min(changed, last_commit_time(folder, "*.py", "*.ipynb") or changed)
    with contextlib.suppress(OverflowError, OSError, ValueError):
        day = str(date.fromtimestamp(changed))
        return day if day >= published()[0].date else ""
    return ""
