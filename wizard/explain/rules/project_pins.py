"""pip stops at a version in a project's list that has no wheel for this Python.

pip works down the list, so the log often ends before it names TensorFlow.
"""

import re

from wizard.diagnose.causes import installing
from wizard.diagnose.findings import Finding
from wizard.explain.notation import squeeze
from wizard.explain.rules.installing import FROM_REQUIREMENTS, OFFLINE
from wizard.explain.rules.rule import LogRule, RuleInput

_REACH = 1_000_000
"""A compiler's output may lie between the package's line and the failure."""
_COLLECTED = re.compile(r"collecting(?P<name>[a-z][\w.-]{0,60})(?:\[[\w,-]{1,40}\])?(?P<limit>==|~=|<)?")
_NO_WHEEL_BUILT = "{Failed building wheel for|Could not build wheels for}"
_NO_METADATA = (
    "error: metadata-generation-failed",
    "{Getting requirements to build wheel|python setup.py egg_info} did not run successfully",
    "Command 'python setup.py egg_info' failed",
    "Cannot import {build backend |}'setuptools.build_meta",
)
_SAID_BETTER = {"python-unsupported", "tf-gpu-package-removed", "package-conflict", "long-paths"}


def _collected(seen: RuleInput) -> list[re.Match[str]]:
    """What pip has fetched above the failure. Nothing, if that shows a project for PyTorch."""
    text = squeeze(seen.text_before(_REACH)).decode(errors="replace").replace("_", "-")
    is_for_torch = "collectingtorch" in text and "tensorflow" not in text
    return [] if is_for_torch else list(_COLLECTED.finditer(text))


def _metadata_failed(seen: RuleInput) -> Finding | None:
    """pip reads each package's metadata before it goes on, so the last one that it fetched is at fault."""
    collected = _collected(seen)
    return installing.PROJECT_PIN_WITHOUT_WHEEL() if collected and collected[-1]["limit"] else None


def _build_failed(seen: RuleInput) -> Finding | None:
    """A package with no pin fails for want of a compiler, which no other Python would cure."""
    failed = seen.values["name"].replace("_", "-")
    is_pinned = any(each["limit"] and failed.startswith(each["name"].partition("-")[0]) for each in _collected(seen))
    return installing.PROJECT_PIN_WITHOUT_WHEEL() if is_pinned else None


def _sklearn_refused(seen: RuleInput) -> Finding | None:
    return installing.SKLEARN_LISTED() if _collected(seen) else None


def _version_not_found(seen: RuleInput) -> Finding | None:
    return installing.PROJECT_PIN_WITHOUT_WHEEL() if _collected(seen) else None


RULES = tuple(
    LogRule(read, *phrases, needs=(FROM_REQUIREMENTS,), unless=OFFLINE, guess=True, follows=_SAID_BETTER)
    for read, phrases in (
        (_sklearn_refused, ["The 'sklearn' PyPI package is deprecated"]),
        (_metadata_failed, _NO_METADATA),
        (_build_failed, [_NO_WHEEL_BUILT + "{name}"]),
        (_version_not_found, ["No matching distribution found for {!tensorflow|torch}…{==|~=}{version}"]),
    )
)
