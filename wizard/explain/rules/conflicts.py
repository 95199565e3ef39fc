"""Requirements that pip, uv, Poetry or conda cannot meet together, where TensorFlow has a part."""

import re
from dataclasses import dataclass, replace

from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.diagnose import cures
from wizard.diagnose.causes import conflicts, neighbours
from wizard.diagnose.findings import Finding
from wizard.explain.rules import python_range
from wizard.explain.rules.installing import is_for_project
from wizard.explain.rules.project_first import if_from_list
from wizard.explain.rules.rule import LogRule, RuleInput
from wizard.versions import parse, show

_REACH = 3000
_NAME = r"[a-z][\w.-]{0,60}"
_EXTRA = r"(?:\[[\w,-]{1,40}\])?"
_VERSION = r"\d[\w.*+]{0,20}(?<!\.)"
_LIMIT = rf"(?:[<>]=?|[=!~]=|\^) ?{_VERSION}"
_LIMITS = rf"{_LIMIT}(?:(?:, ?| and | \|\| ){_LIMIT}){{0,12}}"
_NEEDED = rf"(?P<package>{_NAME}){_EXTRA} ?\(?(?P<limits>{_LIMITS}|(?<=\(){_VERSION})"
_OF_A_PACKAGE = re.compile(
    rf"(?<![\w.-])(?P<who>{_NAME}?){_EXTRA}(?: \(?|-|)(?P<sign>[<>=]=)?(?<![a-z\d.])(?P<version>{_VERSION})[^ ]{{0,60}}"
    rf" (?:which )?(?:requires|has requirement|depends on) {_NEEDED}(?:[^,]{{0,160}}, but you(?: ha|'ll ha)ve "
    rf"(?P=package) (?P<installed>{_VERSION}))?"
)
_OF_THE_USER = re.compile(
    rf"(?:the user requested (?P<constraint>\(constraint\) )?|you require |(?<![\d)*]) depends on (?:both )?){_NEEDED}"
)
_PARSED_REQUIREMENT = re.compile(rf"(?:parse\(['\"]|isinstalledbut|the'){_NEEDED}")
_PIN = re.compile(rf"({_NAME})==({_VERSION})")
_LATER_RELEASE = re.compile(r"(?:you have tensorboard |Successfully installed .*\btensorflow-)(2\.\d+)\.")
"""TensorBoard's version follows TensorFlow's."""
_LAST_IN_TWO_HALVES = (2, 18)
_HEADLINE_REACH = 500
_OF_UV_PROJECT = "your project depends on"
_COMPANIONS = ("tensorflow-", "tensorboard", "tf-", "tf2onnx")
_DECORATION = re.compile(r"[\s`│├└╰─▶×]+")
_QUOTING = re.compile(r"^>+ |\\(?=_)", re.MULTILINE)
_COME_WITH_TENSORFLOW = (*TENSORFLOW_PACKAGES, "tensorflow-macos", "tensorflow-base", "tensorboard", "keras")
_TENSORFLOWS = (*TENSORFLOW_PACKAGES, "tensorflow-macos", "tensorflow-cpu-aws", "tensorflow-base")
_WHOLE_TENSORFLOWS = ("tensorflow", "tensorflow-gpu", "tensorflow-cpu")
_HELD_BY_THE_WIZARD = ("tensorflow", "numpy", "protobuf", "keras", "nvidia-")


@dataclass(frozen=True)
class Demand:
    """What one package, or the user, asks of another."""

    package: str
    limits: str
    who: str = ""
    """Empty for the user."""
    version: str = ""
    installed: str = ""
    """The version that is there instead, where the installer went ahead."""
    is_constraint: bool = False
    is_of_earlier_versions: bool = False
    """Whether the one who asks is every version up to this one."""

    @property
    def requirement(self) -> str:
        return self.package + self.limits

    @property
    def loosened(self) -> str:
        """The requirement that lets the installer choose another version of the one who asks."""
        return self.who if self.installed else f"{self.who}!={self.version}"


def demands_in(text: str) -> list[Demand]:
    """Every demand that an installer's message names. The packages' come first."""
    text = _DECORATION.sub(" ", text.lower()).replace("_", "-")
    of_packages = [_of_package(found) for found in _OF_A_PACKAGE.finditer(text)]
    of_the_user = [
        Demand(found["package"], _limits(found), is_constraint=bool(found["constraint"]))
        for found in _OF_THE_USER.finditer(text)
    ]
    return [demand for demand in (*of_packages, *of_the_user) if demand.package not in ("python", "python-abi")]


def _of_package(found: re.Match[str]) -> Demand:
    demand = Demand(found["package"], _limits(found), found["who"], found["version"], found["installed"] or "")
    return replace(demand, is_of_earlier_versions=found["sign"] == "<=")


def _readings(text: str) -> list[str]:
    """The text as it stands, and with the lines joined that a terminal may have cut; the likelier first."""
    lines = _QUOTING.sub("", text).split("\n")
    width = max(map(len, lines))
    as_it_stands = "\n".join(lines)
    joined = "".join(line if len(line) == width else f"{line}\n" for line in lines)
    is_wrapped = [len(line) for line in lines].count(width) > 1
    return [joined, as_it_stands] if is_wrapped else [as_it_stands, joined]


def _limits(found: re.Match[str]) -> str:
    """The limits as pip takes them. Poetry writes an exact version bare, and a lowest one with ^."""
    limits = found["limits"].replace(" and ", ",").replace(" ", "").replace("^", ">=")
    return f"=={limits}" if limits[0].isdigit() else limits


def _conflict(seen: RuleInput) -> Finding | None:
    readings = map(demands_in, _readings(seen.text_around(_REACH)))
    readers = (
        _against_constraint,
        _two_tensorflows,
        _against_tensorflow,
        _for_another_tensorflow,
        _against_companion,
        _against_users_limit,
    )
    return next(filter(None, (read(demands) for demands in readings for read in readers)), None)


def _conflict_that_stopped(seen: RuleInput) -> Finding | None:
    """Nothing was installed, so a command for two packages would leave the rest of a project's list undone."""
    finding = _conflict(seen)
    if finding is None:
        return None
    # This fix is one more argument for uv add, which then rewrites that line of the project.
    is_enough = finding.cause is conflicts.LATER_VERSIONS_MOVED_ON and _OF_UV_PROJECT in seen.text_around(_REACH)
    return finding if is_enough else if_from_list(finding, seen)


def _conflict_left_behind(seen: RuleInput) -> Finding | None:
    """A warning, since the installer went ahead and many such pairs work."""
    finding = _conflict(seen)
    if finding and is_for_project(seen):
        finding = replace(finding, cure=(*finding.cure, cures.wizard("project")))
    return finding.softened("warning") if finding else None


def _against_constraint(demands: list[Demand]) -> Finding | None:
    for held in demands:
        if not (held.is_constraint and held.package.startswith(_HELD_BY_THE_WIZARD)):
            continue
        rivals = [each for each in demands if each.package == held.package and not each.is_constraint]
        if rival := next((each for each in rivals if each.who not in ("", *_COME_WITH_TENSORFLOW)), None):
            return conflicts.HELD_AGAINST_PACKAGE(
                requirement=held.requirement, other=rival.who, loosened=rival.loosened
            )
        if rivals:
            return conflicts.HELD_AGAINST_USER(requirement=held.requirement, wanted=rivals[-1].requirement)
    return None


def _can_both_be_met(one: Demand, other: Demand) -> bool:
    """Whether some version that either names meets both. pip lists every demand on a package, even the harmless."""
    from packaging.specifiers import SpecifierSet  # slow to import, and seldom needed

    limits = f"{one.limits},{other.limits}"
    try:
        both = SpecifierSet(limits)
        return any(both.contains(version) for version in re.findall(r"\d+(?:\.\d+)*", limits))
    except ValueError:  # conda and Poetry have spellings of their own
        return False


def _are_at_odds(rival: Demand, need: Demand) -> bool:
    """Whether two demands pull apart. Where both refuse the installed version, another may still meet both."""
    return bool(rival.installed and not need.installed) or not _can_both_be_met(rival, need)


def _user_sides_with(rival: Demand, need: Demand, demands: list[Demand]) -> bool:
    """Whether the user asks for the later version that the rival needs, so that freeing the rival would not do."""
    of_the_user = [each for each in demands if each.package == need.package and not each.who]
    return rival.limits.startswith(">") and any(not _can_both_be_met(each, need) for each in of_the_user)


def _two_tensorflows(demands: list[Demand]) -> Finding | None:
    """Two of TensorFlow's packages, of different releases. One package's several versions are only pip's attempts."""
    versions = {each.who: each.version for each in demands if each.who in _WHOLE_TENSORFLOWS and not each.installed}
    if len({parse(version)[:2] for version in versions.values()}) < 2:
        return None
    one, other, *_more = (f"{name} {version}" for name, version in versions.items())
    return conflicts.TWO_TENSORFLOWS_ASKED_FOR(one=one, other=other)


def _against_tensorflow(demands: list[Demand]) -> Finding | None:
    """TensorFlow needs a version of a package, and the user or a third package wants another."""
    own = [each for each in demands if each.who in _TENSORFLOWS and each.package not in _TENSORFLOWS]
    for need in own:
        rivals = (each for each in demands if each.package == need.package and each.who)
        others = (each for each in rivals if each.who not in _COME_WITH_TENSORFLOW)
        if rival := next((each for each in others if _are_at_odds(each, need)), None):
            if _user_sides_with(rival, need, demands):
                return conflicts.TENSORFLOW_STANDS_ALONE(
                    tensorflow=need.version, requirement=need.requirement, other=rival.who, wanted=rival.requirement
                )
            return conflicts.rivals_over(need.package)(
                tensorflow=need.version,
                requirement=need.requirement,
                other=rival.who,
                wanted=rival.requirement,
                held=f"{'tensorflow-gpu' if need.who == 'tensorflow-gpu' else 'tensorflow'}=={need.version}",
                loosened=rival.loosened,
            )
    if not own:
        return None
    asked_for = {each.package for each in demands if not each.who}
    need = next((each for each in own if each.package in asked_for), own[0])
    finding = conflicts.tensorflow_needs(need.package)(tensorflow=need.version, requirement=need.requirement)
    unmet = [each.requirement for each in own if each.installed and each.version == need.version]
    return replace(finding, cure=(cures.install(*dict.fromkeys(unmet)),)) if unmet else finding


def _for_another_tensorflow(demands: list[Demand]) -> Finding | None:
    """A package needs a TensorFlow other than the one that is installed or asked for."""
    on_tensorflow = [each for each in demands if each.package in _TENSORFLOWS and each.who not in _TENSORFLOWS]
    rival = next((each for each in on_tensorflow if each.who), None)
    if rival is None:
        return None
    others = (each.requirement for each in on_tensorflow if each.who != rival.who)
    held = f"{rival.package}=={rival.installed}" if rival.installed else next(others, None)
    if held is None:
        return None
    return conflicts.NEEDS_OTHER_TENSORFLOW(
        other=rival.who, wanted=rival.requirement, held=held, loosened=rival.loosened
    )


def _against_companion(demands: list[Demand]) -> Finding | None:
    """One of TensorFlow's companions refuses an installed package, to which TensorFlow itself has no objection."""
    need = next((each for each in demands if each.installed and each.who.startswith(_COMPANIONS)), None)
    if need is None:
        return None
    # With only a lowest version, updating the package harms nothing, and an earlier companion may not exist.
    if "<" not in need.limits and need.limits.startswith(">"):
        return neighbours.PACKAGE_TOO_OLD(name=need.package, requirement=need.requirement)
    return conflicts.COMPANION_OUTGREW_PACKAGE(
        other=need.who, wanted=need.requirement, held=f"{need.package}=={need.installed}", loosened=need.loosened
    )


def _against_users_limit(demands: list[Demand]) -> Finding | None:
    """The user holds NumPy or the like back, as TensorFlow needs, and a package's later versions have moved on."""
    limits = (each for each in demands if not each.who and each.limits.startswith("<"))
    for held in (each for each in limits if each.package in _HELD_BY_THE_WIZARD):
        others = (each for each in demands if each.package == held.package and each.who not in ("", *_TENSORFLOWS))
        rivals = [each for each in others if ">" in each.limits and not _can_both_be_met(each, held)]
        if rivals and not any(each.is_of_earlier_versions for each in rivals):
            first = min((each for each in rivals if each.who == rivals[0].who), key=lambda each: parse(each.version))
            return conflicts.LATER_VERSIONS_MOVED_ON(
                other=first.who, version=first.version, wanted=first.requirement, held=held.requirement
            )
    return None


def _old_half_left(seen: RuleInput) -> Finding | None:
    """Up to 2.18, TensorFlow for Windows lay in tensorflow-intel. An update to a later one does not remove that."""
    found = _LATER_RELEASE.search(seen.text_around(_REACH))
    later = parse(found[1]) if found else ()
    if later <= _LAST_IN_TWO_HALVES:
        return None
    return conflicts.OLD_HALF_LEFT(old=seen.values["release"], tensorflow=show(later))


def _refused_at_start(seen: RuleInput) -> Finding | None:
    """pkg_resources checks a program's requirements before it runs it."""
    found = _PARSED_REQUIREMENT.search(seen.unspaced.replace("isrequiredby", " "))
    if found is None:
        return None
    return conflicts.requirement_unmet(found["package"])(requirement=found["package"] + _limits(found))


def _pins_clash(seen: RuleInput) -> Finding | None:
    """pip's headline alone: the user pins both TensorFlow and another package."""
    headline = seen.text_before(_HEADLINE_REACH).lower().rpartition("cannot install")[2]
    pins = dict(_PIN.findall(headline.replace("_", "-")))
    tensorflow = next((name for name in pins if name in _TENSORFLOWS), None)
    others = [name for name in pins if name not in _TENSORFLOWS]
    if tensorflow is None or len(others) != 1:
        return None
    return conflicts.PINS_CLASH(held=f"{tensorflow}=={pins[tensorflow]}", other=others[0], loosened=others[0])


_GAVE_UP = (
    "The conflict is caused by",
    "No solution found when resolving",
    "version solving failed",
    "but none of the providers can be installed",
)
RULES = (
    python_range.RULE,
    LogRule(_conflict_that_stopped, *_GAVE_UP, follows={"python-unsupported", "tf-cpu-only", "wheel-missing"}),
    LogRule(
        _refused_at_start,
        "Requirement.parse('…'),…'tensorflow{-gpu|-cpu|-intel|}'",
        "is installed but…is required by…'tensorflow{-gpu|-cpu|-intel|}'",
        "The '…' distribution was not found and is required by tensorflow{!-|_}",
    ),
    LogRule(
        _old_half_left,
        "tensorflow-intel {release}.{0|1|2} requires",
        unless=_GAVE_UP,
        disproves={"package-conflict", "numpy-incompatible", "protobuf-incompatible", "keras-incompatible"},
    ),
    LogRule(_pins_clash, "because these package versions have conflicting dependencies", unless=_GAVE_UP),
    LogRule(
        _conflict_left_behind,
        "tensorflow{-gpu|-cpu|-intel|} {version}{rc0|rc1|rc2|} {requires|has requirement|depends on}",
        "tensorflow-{metadata|datasets|hub|probability|addons|io} {version} {requires|has requirement}",
        "{tensorboard|tf-agents|tf-models-official|tf2onnx} {version} {requires|has requirement}",
        # As one phrase, these would be tried wherever a log says "tensorflow".
        "requires tensorflow{<|=|~}",
        "has requirement tensorflow{<|=|~}",
        "tensorflow=={version} depends on",
        "tensorflow{-gpu|-cpu|-intel|} ({version}) {depends on|requires|which depends on}",
        unless=_GAVE_UP,
        fatal=False,
        provokes_errors=True,
    ),
)
