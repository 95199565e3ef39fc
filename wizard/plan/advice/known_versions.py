"""A log's rule must suit any PC. Where this one's versions and settings are known, another fix may be the right one."""

from wizard.catalog.builds import first_with_keras_3
from wizard.diagnose.causes import keras, neighbours, python
from wizard.diagnose.findings import Finding
from wizard.diagnose.packages import KERAS_FOR_NUMPY_1, satisfies
from wizard.diagnose.situation import Situation
from wizard.versions import parse, show

_LEGACY = "TF_USE_LEGACY_KERAS"
_TRUE = ("1", "true")
_LAST_FOR_OLD_MEDIAPIPE = (2, 19)
_FIRST_PYTHON_FOR_EVERY_KERAS = (3, 11)


def for_known_versions(finding: Finding, situation: Situation) -> Finding:
    """Give the finding that fits this Python and this project. Most stay as they are."""
    if finding.cause is neighbours.OLD_MEDIAPIPE and () < situation.release <= _LAST_FOR_OLD_MEDIAPIPE:
        return python.COMPANION_TOO_NEW(*finding.evidence, name="mediapipe", requirement="mediapipe<=0.10.21")
    return _for_keras_3(finding, situation) if situation.release >= first_with_keras_3() else finding


def _for_keras_3(finding: Finding, situation: Situation) -> Finding:
    variables = situation.scan.system.variables if situation.scan else {}
    asks_for_keras_2 = variables.get(_LEGACY, "").lower() in _TRUE
    if finding.cause is keras.MADE_FOR_KERAS_3 and asks_for_keras_2:
        return keras.HELD_AT_KERAS_2(*finding.evidence)
    if finding.cause is keras.KERAS_TOO_OLD and not asks_for_keras_2 and _can_update_keras(finding, situation):
        return keras.KERAS_3_TOO_OLD(*finding.evidence, **finding.title.values)
    imports_keras = situation.project is not None and situation.project.imports_keras
    if finding.cause is keras.KERAS_2_ON_3 and (asks_for_keras_2 or imports_keras):
        return keras.PROJECT_FOR_KERAS_2(*finding.evidence).softened(finding.severity)
    return finding


def _can_update_keras(finding: Finding, situation: Situation) -> bool:
    """Whether the Keras that is needed is a later Keras 3 which this Python can have, beside any NumPy."""
    needed = parse(str(finding.title.values["first_keras"]))
    fits_any_numpy = satisfies(show(needed), KERAS_FOR_NUMPY_1.removeprefix("keras"))
    return needed >= (3,) and fits_any_numpy and situation.python >= _FIRST_PYTHON_FOR_EVERY_KERAS
