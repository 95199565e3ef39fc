"""A project's Cython code, and the scripts that compile it."""

import posixpath
from collections.abc import Collection


def build_script_for(source: str, files: Collection[str]) -> str:
    """Give the nearest setup.py beside or above a .pyx file; empty where there is none."""
    folders = source.split("/")[:-1]
    scripts = (posixpath.join(*folders[:depth], "setup.py") for depth in range(len(folders), -1, -1))
    return next((each for each in scripts if each in files), "")
