"""Finds the saved models and pickles that one script names, for a script that is read without its folder."""

import ntpath
import os
import re
from collections.abc import Iterator
from itertools import islice

_ENDING = re.compile(r"""\.(?:h5|hdf5|keras|pkl|pickle|joblib|sav)(?=\\?["'])""")
"""A notebook has a backslash before the quote."""
_QUOTE = re.compile("[\"'\n]")
_SAVING = re.compile(r"(?:save(?:_weights|_model)?|Checkpoint|dump)\([\w =,]{0,60}\\?$")
"""What an earlier run wrote says nothing of what the script needs."""
_LONGEST_PATH = 260
_MOST_NAMES = 100


def named_models(folder: str, source: str) -> list[str]:
    """List those that exist, relative to the script's folder. One with its author's own path may lie beside it."""
    found = (next(_places_of(folder, path), None) for path in _quoted_paths(source))
    return list(dict.fromkeys(filter(None, found)))


def _quoted_paths(source: str) -> Iterator[str]:
    for ending in islice(_ENDING.finditer(source), _MOST_NAMES):
        *before, path = _QUOTE.split(source[max(0, ending.start() - _LONGEST_PATH) : ending.end()])
        if not (before and _SAVING.search(before[-1])):
            yield path


def _places_of(folder: str, path: str) -> Iterator[str]:
    parts = [part for part in re.split(r"[\\/]", path) if part not in ("", ".")]
    is_within = ".." not in parts and not ntpath.splitdrive(path)[0]
    for file in ("/".join(parts), parts[-1]) if is_within else (parts[-1],):
        if os.path.isfile(os.path.join(folder, file)):
            yield file
