"""Findings as text for a terminal."""

import textwrap
from collections.abc import Iterator, Sequence

from wcwidth import wcswidth

from wizard.commands.colour import Style, joined, painted
from wizard.diagnose.findings import SEVERITY_WORDS, Advice, Finding, has_error
from wizard.diagnose.layers import LAYER_NAMES, STATUS_WORDS, headline, stack_layers
from wizard.i18n import _
from wizard.printable import printable
from wizard.snapshot import Snapshot

_STATUS_STYLES: dict[str, Style] = {"ok": "good", "error": "error", "warning": "warning"}


def finding_lines(findings: Sequence[Finding]) -> Iterator[str]:
    """Each finding with its evidence, its first fix and that fix's commands, its other fixes and its code to copy."""
    already_shown: list[Advice] = []
    for finding in findings:
        severity = painted(f"{_(SEVERITY_WORDS[finding.severity])}:", finding.severity)
        yield ""
        yield joined(severity, " ", painted(finding.title, "strong"), "  ", painted(f"[{finding.code}]", "faint"))
        yield from (painted(f"    {line}", "faint") for line in finding.evidence)
        yield joined("  ", painted("->", "good"), f" {finding.fixes[0]}")
        if finding.advice.commands and finding.advice in already_shown:
            yield "     " + _("The same command as above cures this too.")
        else:
            yield from _advice_lines(finding.advice)
            already_shown.append(finding.advice)
        yield from (f"     {fix}" for fix in finding.fixes[1:])
        for snippet in finding.snippets:
            yield f"     {snippet.caption}:"
            yield _code(snippet.code)


def _advice_lines(advice: Advice) -> Iterator[str]:
    if advice.commands and advice.terminal:
        yield f"     {advice.terminal}:"
    yield from map(_code, advice.commands)
    yield from (painted(f"     {caution}", "strong") for caution in advice.cautions)
    if advice.wizard_command and advice.wizard_command not in advice.commands:
        yield "     " + _("Or let the wizard do it:")
        yield _code(advice.wizard_command)


def _code(code: str) -> str:
    return painted(textwrap.indent(code, " " * 9), "command")


def headline_line(words: object, findings: Sequence[Finding]) -> str:
    """A command's one-line answer, in the colour of its worst finding."""
    if has_error(findings):
        return painted(words, "error")
    return painted(words, "warning" if any(each.severity == "warning" for each in findings) else "good")


def check_lines(snapshot: Snapshot, findings: Sequence[Finding]) -> Iterator[str]:
    """What `check` prints: the headline, the stack as a table, and the findings."""
    yield headline_line(headline(findings, snapshot.environment), findings)
    yield ""
    rows: list[tuple[str, ...]] = [("", _("Found"), _("Needed"), "")]
    for each in stack_layers(snapshot, findings):
        status = painted(_(STATUS_WORDS[each.status]), _STATUS_STYLES.get(each.status, "faint"))
        rows.append((_(LAYER_NAMES[each.layer]), str(each.found), str(each.needed), status))
    yield from table_lines(rows)
    if snapshot.distribution:
        yield ""
        yield _("This is {name} in WSL. Choose another with --distribution.").format(name=snapshot.distribution)
    if snapshot.environment:
        yield ""
        yield _("Python: {path}").format(path=snapshot.environment.python)
        if others := len(snapshot.environments) - 1:
            yield _("Other Pythons: {count}. Choose one with --python; --json lists them.").format(count=others)
    yield from finding_lines(findings)


def table_lines(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The rows with their columns aligned. An East Asian character takes two places."""
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        pieces = []
        indent = 2
        for cell, width in zip(row, widths, strict=True):
            if cell:  # so that no line ends in spaces
                pieces += [" " * indent, cell]
                indent = 0
            indent += width - _width(cell) + 3
        yield joined(*pieces)


def _width(cell: str) -> int:
    return int(wcswidth(printable(cell)))
