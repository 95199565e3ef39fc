"""The rules for what has befallen the chosen environment's folder."""

from collections.abc import Sequence

from wizard.diagnose.causes import condition as causes
from wizard.diagnose.findings import Finding
from wizard.snapshot import Environment

_LAYERS_OF_THE_PC = ("card", "driver", "system")


def with_condition(findings: Sequence[Finding], environment: Environment | None) -> list[Finding]:
    """Add the findings about the folder. Where its files cannot be believed, drop those that were drawn from them."""
    if environment is None:
        return list(findings)
    condition = environment.condition
    about_the_pc = [each for each in findings if each.layer in _LAYERS_OF_THE_PC]
    if condition.unreadable:
        return [*about_the_pc, causes.UNREADABLE(path=condition.unreadable)]
    if condition.is_half_changed:
        return [*about_the_pc, causes.HALF_CHANGED(folder=environment.prefix)]
    found = list(findings)
    if condition.moved_from:
        found.append(causes.MOVED(folder=condition.moved_from))
    if condition.activates and environment.base_python:
        base = environment.base_python
        found.append(causes.ACTIVATES_OLD_PLACE(folder=condition.activates, base=base, prefix=environment.prefix))
    for requirement in condition.half_removed:
        name = requirement.partition("==")[0]
        found.append(causes.HALF_REMOVED(*condition.pip_leftovers, name=name, requirement=requirement))
    return found
