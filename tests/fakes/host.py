"""A made-up PC behind the Host interface."""

import json
import threading
import time
from collections import deque

from wizard.host import fresh_environ
from wizard.host.base import Binary, Host, Line, Process, Processor
from wizard.host.disk.merging import STAGE

HANG = object()


class ScriptedProcess(Process):
    """Plays back lines. A dict is an event of the verification protocol, and HANG is silence until stopped."""

    def __init__(self, script, exit_code=0):
        self._script = deque(script)
        self._final_code = exit_code
        self.stopped = False

    def read(self, timeout):
        if self._script and self._script[0] is HANG:
            time.sleep(timeout)
            return None
        if self._script and isinstance(self._script[0], threading.Event):
            if not self._script[0].wait(timeout):
                return None
            self._script.popleft()
        if not self._script:
            self.exit_code = self._final_code
            return None
        item = self._script.popleft()
        return Line("@wizard " + json.dumps(item)) if isinstance(item, dict) else item

    def stop(self):
        self.stopped = True


class FakeHost(Host):
    """A PC in memory. Small files can be set up on it and undone, but nothing can be downloaded or unpacked."""

    def __init__(self, os, home):
        self.os = os
        self._home = home
        self.here = home
        self.moved_folders = {}
        self.variables = {}
        self.registry = {}
        self.pci = []
        self.unplugged = []
        self.in_cloud = set()
        self.downloaded = []
        self.nvml = {"error": 12}
        self.cuda = {"error": None, "detail": "not found"}
        self.readings = []
        self.cpu = Processor("Intel(R) Core(TM) i7-9700K CPU @ 3.60GHz", "x86_64", True)
        self.free = 200 * 10**9
        self.libc = "2.35"
        self.linker_folders = []
        self.run_tensorflow = None
        self.started = []
        self._files = {}
        self._folders = {}
        self._links = {}
        self._times = {}
        self._merged = {}

    def _key(self, path):
        return self.path.normcase(self.path.normpath(path))

    def write(self, path, content=""):
        """Text, or a Binary."""
        path = self.path.normpath(path)
        self._files[self._key(path)] = content
        is_folder = False
        while (parent := self.path.dirname(path)) != path:
            self._folders[self._key(parent)] = self._folders.get(self._key(parent), {}) | {
                self.path.basename(path): is_folder
            }
            self._times.setdefault(self._key(path), len(self._times))
            path, is_folder = parent, True

    def link(self, path, target):
        self.write(path)
        self._links[self._key(path)] = target

    def remove(self, path):
        key = self._key(path)
        for store in (self._files, self._folders, self._times):
            for each in [each for each in store if each == key or each.startswith(key + self.path.sep)]:
                del store[each]
        parent = self._key(self.path.dirname(path))
        self._folders[parent] = {
            n: kind for n, kind in self._folders.get(parent, {}).items() if self._key(self.path.join(parent, n)) != key
        }

    def set_registry(self, key, **values):
        self.registry.setdefault(key, {}).update(
            {
                ("" if name == "default" else name.lower()): fresh_environ.Expandable(value)
                if isinstance(value, str)
                else value
                for name, value in values.items()
            }
        )

    def environ(self):
        return dict(self.variables)

    def fresh_environ(self):
        if self.os != "windows":
            return self.environ()
        keys = (fresh_environ.SYSTEM_KEY, fresh_environ.USER_KEY)
        stored = fresh_environ.stored_variables(*map(self.registry_values, keys), self.variables)
        return fresh_environ.refresh(self.variables, stored, stored)

    def home(self):
        return self._home

    def user_folder(self, name):
        return self.moved_folders.get(name) or super().user_folder(name)

    def working_folder(self):
        return self.here

    def list_folder(self, path):
        return dict(self._folders.get(self._key(path), {}))

    def is_file(self, path):
        return self._key(self.real_path(path)) in self._files

    def real_path(self, path):
        while self._key(path) in self._links:
            path = self._links[self._key(path)]
        return self.path.normpath(path)

    def modified(self, path):
        return float(self._times.get(self._key(path), 0))

    def is_in_cloud(self, path):
        return self._key(path) in self.in_cloud

    def free_up_space(self, folder):
        """Keep the files under a folder online only, as OneDrive does. Reading one is noted in `downloaded`."""
        self.in_cloud |= set(map(self._key, self._files_under(folder)))

    def _content(self, path):
        if self.is_in_cloud(path):
            self.downloaded.append(path)
        return self._files.get(self._key(self.real_path(path)), "")

    def read_text(self, path, limit=1 << 20):
        return content if isinstance(content := self._content(path), str) else ""

    def read_binary(self, path):
        return content if isinstance(content := self._content(path), Binary) else Binary()

    def binary_bits(self, path):
        return self.read_binary(path).bits

    def free_disk(self, path):
        return self.free

    def registry_values(self, key):
        return next((dict(values) for name, values in self.registry.items() if name.lower() == key.lower()), {})

    def registry_subkeys(self, key):
        below = (name[len(key) + 1 :] for name in self.registry if name.lower().startswith(key.lower() + "\\"))
        return list(dict.fromkeys(name.split("\\")[0] for name in below))

    def processor(self):
        return self.cpu

    def glibc(self):
        return None if self.os == "windows" else self.libc

    def pci_devices(self):
        return list(self.pci)

    def remembered_pci_devices(self):
        return [*self.pci, *self.unplugged]

    def start(self, command, environ):
        if command[0].endswith("ldconfig"):
            names = ((folder, name) for folder in self.linker_folders for name in self.list_folder(folder))
            return ScriptedProcess(Line(f"\t{name} (libc6,x86-64) => {folder}/{name}") for folder, name in names)
        if any("wizard_libraries" in word for word in command):
            names = command[2 : command.index("--")]
            process = ScriptedProcess([*({"event": "library", "name": n, "path": n} for n in names), {"event": "end"}])
        else:
            process = self.run_tensorflow(command, environ)
        self.started.append((command, environ, process))
        return process

    def start_driver_query(self, query, environ):
        if query == "watch":
            return ScriptedProcess([*(Line(json.dumps({"cards": cards})) for cards in self.readings), HANG])
        answer = getattr(self, query)
        if callable(answer):
            answer = answer(environ)
        return ScriptedProcess([answer if answer is HANG else Line(json.dumps(answer))])

    def start_conda(self, request_file, environ):
        raise AssertionError("a made-up PC installs nothing; use tests/fakes/lab.py")

    def change(self, operation, **arguments):
        return getattr(self, f"_{operation}")(**arguments)

    def _write_text(self, path, text, executable=False):
        self.write(path, text)

    def menu_folder(self):
        return self.path.join(self._home, "menu")

    def _make_folder(self, path, owner_only):
        pass  # here a folder exists by holding a file

    def _make_shortcut(self, path, command, folder):
        self.write(path, " ".join(command))

    def _files_under(self, folder):
        for name, is_folder in self.list_folder(folder).items():
            path = self.path.join(folder, name)
            yield from self._files_under(path) if is_folder else [path]

    def _merge(self, root, work, uninstall):
        assert not uninstall, "a made-up PC installs nothing; use tests/fakes/lab.py"
        stage = self.path.join(work, STAGE)
        originals = self._merged[work] = {}
        for staged in list(self._files_under(stage)):
            path = self.path.join(root, self.path.relpath(staged, stage))
            originals[path] = self._files.get(self._key(path))
            self.write(path, self._content(staged))
        self.remove(work)

    def _revert(self, root, work):
        for path, original in self._merged.pop(work, {}).items():
            if original is None:
                self.remove(path)
            else:
                self.write(path, original)
        self.remove(work)
        return True

    def _record_state(self, work):
        return "ok" if work in self._merged else "absent"

    def _delete(self, path):
        self.remove(path)

    def _remove_empty(self, folders):
        for folder in folders:
            if not self.list_folder(folder):
                self.remove(folder)

    def _probe(self, path):
        return {"missing": [], "existing": path, "is_folder": True, "writable": True, "free": self.free, "volume": 1}

    def _installed_wheels(self, site):
        return {}

    def _altered_files(self, prefix, site):
        return {}

    def _folder_size(self, path):
        contents = map(self._content, self._files_under(path))
        size = sum(len(each) for each in contents if isinstance(each, str | bytes))
        return {"total": size, "unshared": size}

    def _set_user_path(self, value, expandable):
        values = self.registry.setdefault(fresh_environ.USER_KEY, {})
        values.pop("path", None)
        if value is not None:
            values["path"] = fresh_environ.Expandable(value) if expandable else value
