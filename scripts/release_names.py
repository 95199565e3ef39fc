"""Writes tensorflow_versions.csv and tensorflow_names.csv from the package index and the releases' own wheels.

Usage: python -m scripts.release_names

The wheels are read in pieces over HTTP and never imported. docs/projects.md explains the tables.
"""

import ast
import csv
import io
import json
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import groupby
from typing import Any
from urllib.parse import urljoin

import httpx2
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version as PackageVersion

from scripts.cache import CACHE
from wizard.bundled import resource_path
from wizard.catalog.builds import builds
from wizard.host import local_host
from wizard.setup.sources import Sources
from wizard.versions import Version, show

RELEASES = sorted(build.release for build in builds("linux"))
FIRST_GENERATED_API = (1, 8)
"""Earlier releases build their names while they are imported, so this one's stand in for theirs."""
KERAS_2_3_USERS = ((1, 15), (2, 0), (2, 1))
KERAS_ALIASES = ("losses", "metrics", "optimizers", "initializers")
"""In TensorFlow 2, tf.losses is tf.keras.losses, and so on."""
NOT_LISTED = re.compile(
    r"tensorflow\.(raw_ops\.|estimator\.|compat\.v\d\.|summary\.(scalar|histogram|image|audio|text)$)"
    r"|keras\.(src|api|protobuf)\.|.*\._|.*_test($|\.)"
)
"""Names that tell nothing, or that another package adds during the import."""
LISTED_BY_FILE = re.compile(
    r"tensorflow\.((contrib|examples|python|python\.keras)(\.\w+)?"
    r"|python\.keras\.\w+\.\w+|contrib\.\w+\.python(\.\w+)*)"
)
"""Modules outside the public interface that tutorials import. Only their files' names are read."""
KERAS_2_ONLY = ("tensorflow.compat.v1.layers", "tensorflow.compat.v1.nn.rnn_cell")
"""These are still listed beside Keras 3, but raise when used."""

client = httpx2.Client(follow_redirects=True, timeout=600)


@dataclass(frozen=True)
class Wheel:
    """One file on the index."""

    version: PackageVersion
    python: str
    platform: str
    url: str
    size: int
    date: str


class RemoteFile(io.RawIOBase):
    """A wheel on the index, as a file that fetches only the ranges that are read."""

    def __init__(self, wheel: Wheel) -> None:
        self.wheel = wheel
        self.position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        self.position = (0, self.position, self.wheel.size)[whence] + offset
        return self.position

    def readinto(self, buffer: Any) -> int:
        end = min(self.position + len(buffer), self.wheel.size)
        if end <= self.position:
            return 0
        answer = client.get(self.wheel.url, headers={"Range": f"bytes={self.position}-{end - 1}"})
        data = answer.raise_for_status().content
        buffer[: len(data)] = data
        self.position = end
        return len(data)


@cache
def wheels(package: str) -> list[Wheel]:
    """List a package's wheels, the oldest version first."""
    with Sources(local_host()) as sources:
        page = f"{sources.index}{package}/"
    answer = client.get(page, headers={"Accept": "application/vnd.pypi.simple.v1+json"}).raise_for_status()
    found = []
    for file in answer.json()["files"]:
        try:
            _name, version, _build, tags = parse_wheel_filename(file["filename"])
        except InvalidWheelFilename:
            continue
        tag = min(tags, key=str)
        url = urljoin(page, file["url"])
        found.append(Wheel(version, tag.interpreter, tag.platform, url, file["size"], file["upload-time"][:10]))
    return sorted(found, key=lambda wheel: wheel.version)


def final_wheels(package: str, release: Version = ()) -> list[Wheel]:
    """List the wheels that are no pre-release, and whose version starts with `release`."""
    finals = (wheel for wheel in wheels(package) if not wheel.version.is_prerelease)
    return [wheel for wheel in finals if wheel.version.release[: len(release)] == release]


def pythons(found: Iterable[Wheel], platform: str) -> str:
    """Name the Pythons from 3.5 on that have one of these wheels for a platform."""
    fitting = (wheel for wheel in found if re.search(platform, wheel.platform) and wheel.python.startswith("cp3"))
    minors = sorted({int(wheel.python.removeprefix("cp3")) for wheel in fitting})
    return " ".join(f"3.{minor}" for minor in minors if minor >= 5)


def version_rows() -> Iterator[Sequence[str]]:
    yield "version", "date", "keras", "linux", "windows"
    for release in RELEASES:
        for version, group in groupby(final_wheels("tensorflow", release), key=lambda wheel: wheel.version):
            found = list(group)
            date = min(wheel.date for wheel in found)
            keras = keras_wheel(release).version.base_version
            yield str(version), date, keras, pythons(found, "linux.*x86_64"), pythons(found, "win_amd64")


def keras_wheel(release: Version) -> Wheel:
    """Give the keras package that went with a release: the last one before the next release came out."""
    if release in KERAS_2_3_USERS:
        return final_wheels("keras", (2, 3))[-1]
    if release == (2, 5):
        return next(wheel for wheel in wheels("keras-nightly") if str(wheel.version) == "2.5.0.dev2021032900")
    if (2, 6) <= release <= (2, 15):
        return final_wheels("keras", release)[-1]
    later = [each for each in RELEASES if each > release]
    end = final_wheels("tensorflow", later[0])[0].date if later else "9999"
    earlier = [wheel for wheel in final_wheels("keras") if wheel.date < end]
    return earlier[-1] if earlier else final_wheels("keras")[0]  # the first ones came as source only


def tensorflow_wheel(release: Version) -> Wheel:
    """Give the smallest Linux wheel of a release's last patch."""
    found = final_wheels("tensorflow-cpu", release) or final_wheels("tensorflow", release)
    linux = [wheel for wheel in found if re.search("linux.*x86_64", wheel.platform)]
    return min((wheel for wheel in linux if wheel.version == linux[-1].version), key=lambda wheel: wheel.size)


def open_wheel(wheel: Wheel) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BufferedReader(RemoteFile(wheel), 2**20))


def mounts(release: Version) -> list[tuple[str, str]]:
    """Say which folder of the wheels is imported under which name."""
    api = f"v{release[0]}"
    keras_folders = [
        f"tensorflow/python/keras/api/_{api}/keras",
        f"keras/api/_{api}/keras" if release >= (2, 6) else "tensorflow/keras",
        "keras/_tf_keras/keras",
        "keras/api/_tf_keras/keras",
    ]
    found = [(folder, "tensorflow.keras") for folder in keras_folders]
    if release >= (2, 0):
        found += [(f"{folder}/{name}", f"tensorflow.{name}") for folder in keras_folders for name in KERAS_ALIASES]
    if release >= (2, 16):
        found.append(("keras/api", "keras"))
    found += [(f"tensorflow/_api/{api}", "tensorflow"), ("tensorflow/tools/api/generator/api", "tensorflow")]
    return [*found, ("tensorflow", "tensorflow"), ("keras", "keras")]


class Modules:
    """The modules of a TensorFlow wheel and its keras wheel, by the names under which they are imported."""

    def __init__(self, release: Version) -> None:
        self.files: dict[str, list[tuple[zipfile.ZipFile, str]]] = defaultdict(list)
        self.known: dict[str, set[str]] = {}
        folders = mounts(release)
        for archive in map(open_wheel, (tensorflow_wheel(release), keras_wheel(release))):
            for entry in archive.namelist():
                if entry.endswith(".py"):
                    self._add(archive, entry, folders)

    def _add(self, archive: zipfile.ZipFile, entry: str, folders: list[tuple[str, str]]) -> None:
        path = entry.rpartition("/purelib/")[2].replace("tensorflow_core/", "tensorflow/")
        path = path.removesuffix(".py").removesuffix("/__init__")
        for folder, name in folders:
            if f"{path}/".startswith(f"{folder}/"):
                self.files[name + path.removeprefix(folder).replace("/", ".")].append((archive, entry))

    def names_in(self, module: str) -> set[str]:
        """Give the names that a module defines or imports."""
        if module not in self.known:
            self.known[module] = set()
            for archive, entry in self.files.get(module, ()):
                package = module if entry.endswith("__init__.py") else module.rpartition(".")[0]
                self.known[module] |= set(self._bound(ast.parse(archive.read(entry)).body, package))
        return self.known[module]

    def _bound(self, statements: Iterable[ast.AST], package: str) -> Iterator[str]:
        for node in statements:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                yield node.name
            elif isinstance(node, ast.Assign):
                yield from (target.id for target in node.targets if isinstance(target, ast.Name))
            elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                base = package.rsplit(".", node.level - 1)[0] if node.level else ""
                yield from self.names_in(f"{base}.{node.module or ''}".strip("."))
            elif isinstance(node, ast.ImportFrom | ast.Import):
                yield from (alias.asname or alias.name for alias in node.names if "." not in alias.name)
            elif isinstance(node, ast.If | ast.Try | ast.ExceptHandler):
                yield from self._bound(ast.iter_child_nodes(node), package)


def names_of(release: Version) -> set[str]:
    """Give every dotted name that a release offers, from the cache if it has been read before."""
    kept = CACHE / "names" / f"{tensorflow_wheel(release).version}-{keras_wheel(release).version}.json"
    if not kept.exists():
        names = sorted(read_names(release))
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_text(json.dumps(names))
        print(show(release), len(names), flush=True)
    return set(json.loads(kept.read_text()))


def read_names(release: Version) -> Iterator[str]:
    modules = Modules(release)
    for module in modules.files:
        if LISTED_BY_FILE.fullmatch(module):
            yield module
        if re.match(r"tensorflow\.(contrib|examples|python|core|tools|compiler|include|lite\.[a-z])", module):
            continue
        if NOT_LISTED.match(module):
            continue
        yield module
        is_public = module.startswith("keras") or release >= FIRST_GENERATED_API
        if is_public and not NOT_LISTED.match(f"{module}.name"):
            yield from (f"{module}.{name}" for name in modules.names_in(module))


def releases_by_name() -> dict[str, set[Version]]:
    with ThreadPoolExecutor(6) as pool:
        offered = dict(zip(RELEASES, pool.map(names_of, RELEASES), strict=True))
    stand_ins = {name for name in offered[FIRST_GENERATED_API] if name.startswith("tensorflow.")}
    stand_ins = {name for name in stand_ins if not LISTED_BY_FILE.fullmatch(name)}
    found: dict[str, set[Version]] = defaultdict(set)
    for release, names in offered.items():
        if release < FIRST_GENERATED_API:
            names |= stand_ins
        # These are loaded on first use, so the wheels' files do not show them.
        names.add("tensorflow.keras")
        if release < (2, 16):
            names.add("tensorflow.estimator")
        if "tensorflow.compat.v1" in names and release < (2, 16):
            names |= {"tensorflow.compat.v1.estimator", *KERAS_2_ONLY}
        if release >= (2, 16):
            names = {name for name in names if ".optimizers.legacy" not in name}  # listed, but they only raise
        for name in names:
            if name.startswith("tensorflow.compat.v1.") or not NOT_LISTED.match(name):
                found[name].add(release)
    # Early releases have folders of these names with no __init__.py, which Python imports all the same.
    for name in sorted(found, reverse=True):
        parent = name.rpartition(".")[0]
        if parent in found:
            found[parent] |= found[name]
    for name in (each for each in found if each.startswith("tensorflow.contrib")):
        found[name].discard((2, 0))  # its wheel has a few stray files there, and nothing that can be used
    return found


def spans(releases: set[Version]) -> str:
    """Write releases as runs, such as "1.0-2.4 2.9-". A run that reaches the newest release is left open."""
    runs = [list(run) for present, run in groupby(RELEASES, key=releases.__contains__) if present]
    return " ".join(f"{show(run[0])}-{'' if run[-1] == RELEASES[-1] else show(run[-1])}" for run in runs)


def name_rows() -> Iterator[Sequence[str]]:
    """List the names that say more than their module does, grouped by module and releases."""
    yield "module", "releases", "names"
    found = releases_by_name()
    groups = defaultdict(list)
    for name, releases in sorted(found.items()):
        module, _dot, last = name.rpartition(".")
        is_noise = last in ("absolute_import", "division", "print_function", "sys", "os", "np", "tf", "six", "K")
        if module and not is_noise and releases != found.get(module):
            groups[module, spans(releases)].append(last)
    for (module, releases_text), names in sorted(groups.items()):
        yield module, releases_text, " ".join(names)


def write_table(name: str, rows: Iterable[Sequence[str]]) -> None:
    complete = list(rows)
    with open(resource_path("tables", f"{name}.csv"), "w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows(complete)


if __name__ == "__main__":
    write_table("tensorflow_versions", version_rows())
    write_table("tensorflow_names", name_rows())
