"""A failed import of the project's own Cython code, which nobody has compiled yet."""

import ntpath
import posixpath
import re
from dataclasses import replace

from wizard.diagnose import cures
from wizard.diagnose.findings import Cause, Finding
from wizard.i18n import N_
from wizard.snapshot import Snapshot

_MISSING = re.compile(r"^\w+Error: (?:No module named|cannot import name) '(?:[\w.]*\.)?(\w+)'.*", re.MULTILINE)

NOT_COMPILED = Cause(
    "package-missing",
    "error",
    N_("The program imports {file}, which has to be compiled first."),
    N_("Compile it with the project's own script. That needs a C++ compiler."),
    N_("If it finds no compiler, install Microsoft C++ Build Tools on Windows, or build-essential on Ubuntu."),
    cure=(cures.command("pushd", "{folder}"), cures.command("{python}", "setup.py", "build_ext", "--inplace")),
)


def uncompiled_finding(output: str, snapshot: Snapshot) -> Finding | None:
    """The finding for a run's last missing module, where the project has its .pyx file and a script to build it."""
    missing = list(_MISSING.finditer(output))
    project = snapshot.project
    environment = snapshot.environment
    if not (missing and project and environment):
        return None
    for source in project.cython_sources:
        name = posixpath.basename(source.file).removesuffix(".pyx")
        if missing[-1][1] in (name, f"cython_{name}"):  # Faster R-CNN and its many copies add that prefix
            style = ntpath if snapshot.os == "windows" else posixpath
            folder = style.dirname(style.normpath(style.join(project.folder, source.build_script)))
            finding = NOT_COMPILED(missing[-1][0], file=source.file, folder=folder, python=environment.python)
            first = () if "cython" in environment.all_packages else (cures.add("cython"),)
            return replace(finding, cure=(*first, *finding.cure))
    return None
