"""The exact files of every recipe. Recipes share most of them, so each file is one row, and a recipe lists keys."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, cast

from wizard.catalog.table import read_table

KEY_LENGTH = 6
"""A file's key is the start of its hash."""
CONDA_LIBRARIES = ("cudatoolkit", "cudnn")
"""conda-forge's packages of NVIDIA's libraries, which serve where NVIDIA has no wheels."""

Group = Literal["python", "engine", "tensorflow", "cuda", "compiler", "tested", "extras", "wsl", "graphviz", "contrib"]
"""What a file is for. `engine` is uv, `compiler` is ptxas and libdevice, `tested` is TESTED_LIBRARIES, and `wsl` is
py-rattler for a distribution's own Python. `graphviz` is a wheel of which only the libraries are taken, and `contrib`
one of which only tf.contrib is. The words are stored in classroom folders, so they cannot change."""


@dataclass(frozen=True)
class Pin:
    """One exact file: a wheel, a conda package, or the source of a package that has no wheel."""

    group: Group
    name: str
    version: str
    file: str = ""
    """Empty, as is the hash, until the channel's own index has been asked."""
    sha256: str = ""
    size: int = 0
    subdir: str = ""
    """The conda channel's folder, such as win-64; empty for a file of the package index."""

    @property
    def is_tool(self) -> bool:
        """Whether it only serves the installing, and does not become a package of the environment."""
        return self.group in ("engine", "wsl", "graphviz", "contrib")

    @property
    def is_source(self) -> bool:
        """Whether it must be built. Those of the recipes are plain Python."""
        return self.file.endswith((".tar.gz", ".zip"))


@cache
def pinned_files(recipe: str, group: Group) -> tuple[Pin, ...]:
    """List a recipe's files of one group, by name."""
    return tuple(_pin(group, _files()[key]) for key in _keys().get((recipe, group), "").split())


def _pin(group: Group, row: dict[str, str]) -> Pin:
    file = row["file"]
    if row["subdir"]:
        name, version, _build = file.rsplit("-", 2)
    else:
        name, version, *_tags = file.removesuffix(".tar.gz").split("-")
        name = name.lower().replace("_", "-").replace(".", "-")
    return Pin(group, name, version, file, row["sha256"], int(row["size"]), row["subdir"])


@cache
def _files() -> dict[str, dict[str, str]]:
    return {row["sha256"][:KEY_LENGTH]: row for row in read_table("pinned_files")}


@cache
def _keys() -> dict[tuple[str, Group], str]:
    return {(row["recipe"], cast(Group, row["group"])): row["keys"] for row in read_table("recipe_files")}
