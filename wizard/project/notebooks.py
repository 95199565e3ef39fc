"""Reads a Jupyter notebook: its install commands, its magics, its code and what it was last run with."""

import json
import re
from bisect import bisect_right
from functools import partial
from typing import Any

from wizard.project.code import Code
from wizard.project.commands import add_command
from wizard.project.model import Place
from wizard.project.notes import Notes
from wizard.project.requirements import logical_lines
from wizard.project.structured import string, strings, table, tables

_SHELL_LINE = re.compile(r"\s*([!%]|(pip[0-9.]*|conda) install\b)")
_SHELL_CELL = re.compile(r"\s*%%(bash|sh|shell|cmd|script|system)\b")
_COLAB_VERSION = re.compile(r"\s*%tensorflow_version\s+([12])")
_PRINTED_VERSION = re.compile(r"(?i)\s*(?:(?:tensorflow|tf)[a-z :=]*)?'?([12]\.[0-9]+\.[0-9]+)\S*\s*")


def read_notebook(notes: Notes, data: bytes, code: Code) -> None:
    document = json.loads(data, strict=False)
    cells = _cells(document)
    metadata = table(document, "metadata")
    if string(table(metadata, "kernelspec"), "language").lower() not in ("", "python", "python3"):
        return
    notes.add_python(string(table(metadata, "language_info"), "version"), "hint", Place(notes.file))
    if not cells:  # as JupyterLab saves a new notebook
        return
    lines: list[str] = []
    starts: list[int] = []
    for number, cell in enumerate(cells, 1):
        starts.append(len(lines))
        if cell.get("cell_type") == "code":
            source = "".join(strings(cell.get("source") or cell.get("input"))).replace("\r\n", "\n")
            source = source.replace("\N{ZERO WIDTH SPACE}", "")
            lines += _python_lines(notes, source, number)
            code.package_uses.read_commands(source, partial(Place, notes.file, cell=number))
            _add_printed_version(notes, source, cell, Place(notes.file, 1, number))

    def place_of_line(line: int) -> Place:
        cell = bisect_right(starts, line - 1)
        return Place(notes.file, line - starts[cell - 1], cell)

    code.read("\n".join(lines), place_of_line)


def add_shell_lines(notes: Notes, source: str, cell: int = 0) -> None:
    """Add the install commands and magics in a cell, or in a script that was exported from a notebook."""
    is_shell = _SHELL_CELL.match(source)
    for number, line in logical_lines(source):
        if is_shell or _SHELL_LINE.match(line):
            place = Place(notes.file, number, cell)
            add_command(notes, line, place)
            colab = _COLAB_VERSION.match(line)
            if colab:
                notes.add_limit("tensorflow", "pin", f"=={colab[1]}.*", line.strip(), place)


def _cells(document: object) -> list[dict[str, Any]]:
    """Give the cells of a notebook in format 4 or 3. Raises ValueError for other JSON."""
    notebook = table(document)
    if "cells" not in notebook and "worksheets" not in notebook:
        raise ValueError("no cells")
    sheets = [notebook, *tables(notebook.get("worksheets"))]
    return [cell for sheet in sheets for cell in tables(sheet.get("cells"))]


def _python_lines(notes: Notes, source: str, cell: int) -> list[str]:
    """Note a cell's commands, and give its lines with those blanked."""
    if not any(sign in source for sign in ("!", "%", "install")):
        return source.split("\n")
    add_shell_lines(notes, source, cell)
    if _SHELL_CELL.match(source):
        return []
    return ["" if _SHELL_LINE.match(line) else line for line in source.split("\n")]


def _add_printed_version(notes: Notes, source: str, cell: dict[str, Any], place: Place) -> None:
    if source.count("__version__") != 1 or not re.search(r"\b(tf|tensorflow)\.__version__", source):
        return
    for output in tables(cell.get("outputs")):
        printed = "".join(strings(output.get("text") or table(output, "data").get("text/plain")))
        version = _PRINTED_VERSION.fullmatch(printed[:100])
        if version:
            notes.add_limit("tensorflow", "hint", f"=={version[1]}", "tf.__version__", place)
