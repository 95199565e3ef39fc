"""The `explain` command: the cause of an error, from a log file or standard input."""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wizard.commands.output import print_json, print_lines
from wizard.commands.shell import shell_of
from wizard.commands.terminal import finding_lines, headline_line
from wizard.diagnose.findings import has_error
from wizard.errors import complain
from wizard.explain import explain
from wizard.explain.excerpt import Row, message_of, rows_of
from wizard.explain.explanation import ROLE_WORDS, Explanation
from wizard.explain.situation import situation_in_log
from wizard.explain.text import read_file, read_pasted, read_stream
from wizard.host.base import Host
from wizard.i18n import _
from wizard.plan.advice import advise


def run(options: Namespace, _host: Host) -> int:
    """Print the explanation, and give the exit status."""
    explanation = explain(_read(options.file))
    situation = situation_in_log(explanation, shell_of(_host), is_read_in_wsl=_host.os == "wsl")
    findings = advise(explanation.findings, situation)
    explanation = replace(explanation, findings=tuple(findings))
    marked = [row for row in rows_of(explanation) if row.role]
    if options.json:
        print_json(explanation.findings, _json_keys(explanation, marked))
    else:
        print_lines(explanation_lines(explanation, marked))
    return 1 if has_error(explanation.findings) else 0


def explanation_lines(explanation: Explanation, marked: Sequence[Row]) -> Iterator[str]:
    """The explanation as text for a terminal: the answer, the findings, and then the marked rows."""
    is_settled = explanation.verdict in ("cause", "fine")
    yield headline_line(explanation.headline, explanation.findings) if is_settled else str(explanation.headline)
    if explanation.advice:
        yield str(explanation.advice)
    if facts := ", ".join(map(str, explanation.facts.lines())):
        yield facts
    yield from finding_lines(explanation.findings)
    rows = _without_repeats(marked)
    if rows:
        yield ""
    for row in rows:
        yield f"{row.line:>6}  [{_(ROLE_WORDS[row.role or 'noise'])}] {message_of(row.text)}"
        if row.note:
            yield f"{'':8}{row.note}"


def _without_repeats(marked: Sequence[Row]) -> list[Row]:
    """The first row of each message, and of each kind of noise that has a note."""
    first_rows: dict[object, Row] = {}
    for row in marked:
        if row.note or row.role != "noise":
            first_rows.setdefault(row.note or message_of(row.text), row)
    return list(first_rows.values())


def _json_keys(explanation: Explanation, marked: Sequence[Row]) -> dict[str, object]:
    return {
        "verdict": explanation.verdict,
        "headline": str(explanation.headline),
        "advice": str(explanation.advice or ""),
        "suggests_project": explanation.suggests_project,
        "undecided": explanation.undecided,
        "facts": [str(line) for line in explanation.facts.lines()],
        "lines": [
            {"line": row.line, "role": row.role, "text": row.text, "note": str(row.note or "")} for row in marked
        ],
    }


def _read(path: str | None) -> str:
    if path is not None and path != "-":
        return read_file(path)
    if sys.stdin is None:  # a program started without a console has no standard input, which is refused as no text
        return read_pasted("")
    if sys.stdin.isatty():
        keys = "Ctrl+Z, Enter" if os.name == "nt" else "Ctrl+D"
        complain(_("Paste the log, then press {keys} on a new line.").format(keys=keys))
    return read_stream(sys.stdin.buffer)
