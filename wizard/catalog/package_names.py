"""What a name from a package other than TensorFlow requires: scipy.misc.imread needs an old SciPy, and Pillow."""

from functools import cache
from typing import NamedTuple

from wizard.catalog.table import read_table


class Need(NamedTuple):
    """One requirement that follows from some code."""

    requirement: str
    """As pip writes it. Python itself may be the package."""
    tensorflow: str = ""
    """The releases beside which it can be installed; empty for all."""


@cache
def needs_by_name() -> dict[str, tuple[Need, ...]]:
    """Give the needs of each dotted name in the table. Those of its own package come first."""
    found: dict[str, tuple[Need, ...]] = {}
    for row in read_table("package_names"):
        for name in row["names"].split():
            found[name] = (*found.get(name, ()), Need(row["requirement"], row["tensorflow"]))
    return found
