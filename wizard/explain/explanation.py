"""What `explain` makes of a log."""

from dataclasses import dataclass
from typing import Literal

from wizard.diagnose.findings import Finding
from wizard.explain.facts import Facts
from wizard.i18n import N_, Text

Verdict = Literal["cause", "fine", "unrelated", "unknown"]
"""A set-up fault; nothing wrong; an error of another kind; or a failure or text that no rule knows."""
Role = Literal["cause", "error", "warning", "consequence", "good", "noise"]
ROLE_WORDS: dict[Role, str] = {
    # Where two highlights fall on one line, the earlier role here is shown.
    "cause": N_("Cause"),
    "error": N_("Error"),
    "warning": N_("Warning"),
    "consequence": N_("Effect"),
    "good": N_("Good"),
    "noise": N_("Harmless"),
}


@dataclass(frozen=True)
class Highlight:
    """A stretch of the log's text, counted in characters, and the part that it plays."""

    start: int
    end: int
    role: Role
    note: Text | None = None
    """Why it is harmless."""


@dataclass(frozen=True)
class Explanation:
    """A log with its verdict, findings and highlights."""

    text: str
    verdict: Verdict
    headline: Text
    advice: Text | None
    """What to do next, where no finding says so."""
    findings: tuple[Finding, ...]
    """What stopped the program first; then cause before consequence."""
    marks: tuple[Highlight, ...]
    """The highlights, in the text's order."""
    facts: Facts
    undecided: bool = False
    """The first finding is all that text can show, and a scan of the PC could say more."""
    suggests_project: bool = False
    """The advice is to set up the environment of the program's project."""
