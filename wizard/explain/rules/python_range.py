"""Poetry's refusal of a package that does not suit every Python which the project allows."""

import re

from wizard.catalog.builds import find_build
from wizard.diagnose.causes import conflicts
from wizard.diagnose.findings import Finding
from wizard.explain.rules.rule import LogRule, RuleInput
from wizard.versions import Version, parse, show

_REACH = 3000
_REACH_OF_SUMMARY = 20_000
"""Poetry first lists every version of the package, and only then says what has asked for it."""
_OF_THE_PACKAGE = re.compile(r"([a-z][\w.-]{0,60})\s+requires\s+python\s+([<>=!~\d.,*\s]{1,80})")
_OF_THE_PROJECT = re.compile(r"current project's (?:supported )?Python (?:range|requirement) \(([^)]{1,80})\)")
_TENSORFLOW = re.compile(r"depends on tensorflow(?:-cpu|-gpu)? \((\d\.\d+)\.\d+\)")
_LOWEST = re.compile(r">=\s?(\d(?:\.\d+){0,2})")
_FIRST_TOO_NEW = re.compile(r"<\s?(\d(?:\.\d+){0,2})")


def _range_for_all(seen: RuleInput) -> Finding | None:
    """Give the Pythons that suit the package, TensorFlow and, as far as can be, the project.

    The package's own range would often only bring up the next refusal.
    """
    package = _OF_THE_PACKAGE.search(seen.text_around(0).lower())
    if package is None:
        return None
    of_tensorflow = _of_tensorflow(seen)
    needed = f"{package[2]},{of_tensorflow}"
    lowest, too_new = _bounds(needed)
    own = _OF_THE_PROJECT.search(seen.text_before(_REACH))
    lowest_of_all, too_new_of_all = _bounds(f"{needed},{own[1] if own else ''}")
    if not too_new_of_all or lowest_of_all < too_new_of_all:
        lowest, too_new = lowest_of_all, too_new_of_all
    limits = (f"{sign}{show(version)}" for sign, version in ((">=", lowest), ("<", too_new)) if version)
    name = "TensorFlow" if of_tensorflow else package[1]
    return conflicts.PROJECT_ALLOWS_OTHER_PYTHONS(name=name, needed=",".join(limits) or package[2].strip(", \n"))


def _of_tensorflow(seen: RuleInput) -> str:
    """The Pythons for which the release in the log has wheels. Its metadata names no upper limit."""
    named = _TENSORFLOW.search(seen.text_around(_REACH_OF_SUMMARY))
    build = find_build("linux", parse(named[1])) if named else None
    if build is None:
        return ""
    major, minor = build.python_max
    return f">={show(build.python_min)},<{major}.{minor + 1}"


def _bounds(limits: str) -> tuple[Version, Version]:
    """The lowest Python that meets the limits, and the first that is too new. Each is empty where there is none."""
    lowest = max(map(parse, _LOWEST.findall(limits)), default=())
    return lowest, min(map(parse, _FIRST_TOO_NEW.findall(limits)), default=())


RULE = LogRule(_range_for_all, "- tensorflow…requires Python…so it will not be {satisfied|installable} for Python")
