"""Lets a project's scripts import its own packages from where they lie. Put here by TensorFlow GPU Wizard.

It does what `pip install -e .` would, without running the project's setup.py or writing to its folder.
tf-gpu-wizard-project.pth runs this at every start.
"""

import importlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

_SITE = os.path.dirname(os.path.abspath(__file__))


def start(*packages):
    """Prepare this process, given the paths of its packages and modules, without .py. They may be relative.

    A pair gives the name and the path of a package whose folder has another name.
    """
    if not any(isinstance(finder, _OwnPackages) for finder in sys.meta_path):  # a venv reads each .pth twice
        sys.meta_path.append(_OwnPackages(packages))
        sys.meta_path.insert(0, _EmptyFolders(sys.meta_path[-1]))


def homes_of(name):
    """List the folder in which this environment finds one of the project's modules, if there is one."""
    return [each.homes[name] for each in sys.meta_path if isinstance(each, _OwnPackages) and name in each.homes]


class _OwnPackages:
    """An import finder for these packages alone. It comes last, so that the project can hide nothing installed."""

    def __init__(self, packages):
        paths = [each for each in packages if isinstance(each, str)]
        self.homes = {os.path.basename(each): os.path.join(_SITE, os.path.dirname(each)) for each in paths}
        self._renamed = dict(each for each in packages if not isinstance(each, str))

    def find_spec(self, name, path=None, target=None):
        if name in self._renamed:
            return _package_in(self._renamed[name], name)
        if name not in self.homes:
            return None
        home = self.homes[name]
        for package in [each for each in sys.modules if each.rpartition(".")[2] == os.path.basename(home)]:
            if os.path.realpath(home) in map(os.path.realpath, getattr(sys.modules[package], "__path__", ())):
                return ModuleSpec(name, _Alias(f"{package}.{name}"))
        return PathFinder.find_spec(name, [home])

    def invalidate_caches(self):
        pass


def _package_in(folder, name):
    init = os.path.join(folder, "__init__.py")
    has_init = os.path.isfile(init)
    spec = ModuleSpec(name, SourceFileLoader(name, init) if has_init else None, origin=init if has_init else None)
    spec.has_location = has_init
    spec.submodule_search_locations = [folder]
    return spec


class _EmptyFolders:
    """Keeps a submodule's empty folder from passing for the package, since Python would look no further."""

    def __init__(self, own):
        self._own = own

    def find_spec(self, name, path=None, target=None):
        spec = PathFinder.find_spec(name) if name in self._own.homes else None
        folders = list((spec and spec.submodule_search_locations) or ())
        is_empty = folders and all(os.path.isdir(each) and not os.listdir(each) for each in folders)
        return self._own.find_spec(name) if is_empty else None

    def invalidate_caches(self):
        pass


class _Alias:
    """Loads a package's module under its bare name, as Python 2 did for the modules beside it."""

    def __init__(self, full_name):
        self._full_name = full_name

    def create_module(self, _spec):
        return None

    def exec_module(self, module):
        sys.modules[module.__name__] = importlib.import_module(self._full_name)
