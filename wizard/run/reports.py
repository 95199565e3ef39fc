"""What the processes of a watched program report about TensorFlow and the card, added up."""

import contextlib
import os
from dataclasses import dataclass, field
from typing import TypedDict

REPORTS_VARIABLE = "TF_GPU_WIZARD_REPORTS"
"""Names the folder in which child/wizard_watch.py leaves its reports."""


class Report(TypedDict, total=False):
    """What one process has done so far. A key is absent while that is not known."""

    pid: int
    sought: bool
    imported: bool
    listed: int
    opened: list[str]
    visible_devices: str | None
    peak: int
    current: int
    memory_limit: int
    final: bool
    unreadable: bool


@dataclass
class Usage:
    """What all the processes of a program have done with the card. Memory is in bytes."""

    watched: bool = False
    """Whether any report came. A Python that ignores PYTHONPATH gives none."""
    sought: bool = False
    """Whether an import of TensorFlow was begun."""
    listed: int | None = None
    """How many cards TensorFlow found. None where it has not looked, or does not say."""
    opened: set[str] = field(default_factory=set)
    """The PCI addresses of the cards on which a process had a CUDA context."""
    visible_devices: str | None = None
    """CUDA_VISIBLE_DEVICES, as the program had it."""
    peak: int | None = None
    """The most that one process's TensorFlow held on one card."""
    current: int | None = None
    unsettled: set[int] = field(default_factory=set)
    """The processes that may have done more with the card than their last report says."""
    _importers: set[int] = field(default_factory=set)
    _has_imported: bool = False
    memory_limit: int = 0
    """The megabytes to which the program has limited TensorFlow on the card, if it has."""

    @property
    def imported(self) -> bool:
        return self._has_imported or bool(self._importers)

    def take(self, report: Report) -> None:
        self.watched = True
        self.sought |= report.get("sought", False)
        self._note_import(report)
        self.opened.update(report.get("opened", ()))
        self.visible_devices = report.get("visible_devices", self.visible_devices)
        self.memory_limit = max(self.memory_limit, report.get("memory_limit", 0))
        if "listed" in report:
            self.listed = max(self.listed or 0, report["listed"])
        if "peak" in report:
            self.peak = max(self.peak or 0, report["peak"])
            self.current = report["current"]
        if report.get("unreadable") or _is_open_ended(report):
            self.unsettled.add(report["pid"])
        else:
            self.unsettled.discard(report["pid"])

    def _note_import(self, report: Report) -> None:
        """An import that was seen under way may yet fail, and then the process's next report takes it back."""
        self._has_imported |= report.get("final", False) or "listed" in report
        if report.get("imported") and not self._has_imported:
            self._importers.add(report["pid"])
        else:
            self._importers.discard(report["pid"])


def _is_open_ended(report: Report) -> bool:
    """Whether the process has the card, and its last word on its memory there is still to come."""
    has_card = bool(report.get("opened")) or "peak" in report
    return has_card and not (report.get("final") and "peak" in report)


def collect(folder: str, usage: Usage) -> None:
    """Add the waiting reports to `usage`, and delete them, so that the folder stays small."""
    import ast  # slow to import, so not before the program has started

    with contextlib.suppress(FileNotFoundError):  # a cleaner has emptied the temporary folder
        for name in sorted(each for each in os.listdir(folder) if each.endswith(".report")):
            path = os.path.join(folder, name)
            with contextlib.suppress(PermissionError):  # a virus scanner has it open; it is read again next time
                with open(path, encoding="ascii") as file:
                    usage.take(ast.literal_eval(file.read()))
                os.remove(path)
