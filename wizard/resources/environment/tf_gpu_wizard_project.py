"""Lets a project's scripts import its own packages from where they lie. Put here by TensorFlow GPU Wizard.

It does what `pip install -e .` would, without running the project's setup.py or writing to its folder.
tf-gpu-wizard-project.pth runs this at every start.
"""

import os
import sys
from importlib.machinery import PathFinder


def start(*packages):
    """Prepare this process, given the paths of its packages and modules, without .py."""
    if not any(isinstance(finder, _OwnPackages) for finder in sys.meta_path):  # a venv reads each .pth twice
        sys.meta_path.append(_OwnPackages(packages))


class _OwnPackages:
    """An import finder for these packages alone. It comes last, so that the project can hide nothing installed."""

    def __init__(self, packages):
        self._homes = {os.path.basename(each): os.path.dirname(each) for each in packages}

    def find_spec(self, name, _path=None, _target=None):
        return PathFinder.find_spec(name, [self._homes[name]]) if name in self._homes else None

    def invalidate_caches(self):
        pass
