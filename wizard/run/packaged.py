"""Finds the module's name for a script that can only be run as a part of its package."""

import re
from pathlib import Path
from typing import NamedTuple

_DOCSTRING = rb'"""[\s\S]*?"""|' + rb"'''[\s\S]*?'''"
_RELATIVE_IMPORT = re.compile(_DOCSTRING + rb"|^from[ \t]+(\.+)[\w.]*[ \t]+import\b", re.MULTILINE)
"""An indented one may have a fallback for running as a script. One in a docstring is only an example."""
_MOST_READ = 1 << 18


class Module(NamedTuple):
    """A script as `python -m` takes it."""

    name: str
    root: str
    """The folder that must be on Python's path."""


def module_of(script: str) -> Module | None:
    """Give the module for a script with a relative import, which fails when it is run by its path."""
    path = Path(script).absolute()
    if path.suffix != ".py" or not path.is_file():
        return None
    with path.open("rb") as file:
        depth = max(map(len, _RELATIVE_IMPORT.findall(file.read(_MOST_READ))), default=0)
    if not 0 < depth < len(path.parents):
        return None
    root = path.parents[depth]
    while (root / "__init__.py").is_file() and root != root.parent:
        root = root.parent
    parts = path.with_suffix("").relative_to(root).parts
    return None if any("." in part for part in parts) else Module(".".join(parts), str(root))
