"""A log shows only that the wrong Keras ran. A scan shows why, and so which fix will work."""

from wizard.catalog.builds import first_with_keras_3
from wizard.diagnose.causes import keras
from wizard.diagnose.findings import Finding
from wizard.diagnose.situation import Situation

_LEGACY = "TF_USE_LEGACY_KERAS"
_TRUE = ("1", "true")


def with_keras_known(finding: Finding, situation: Situation) -> Finding:
    """Give the finding that fits this Python's Keras and this project's imports. Any other stays as it is."""
    if situation.scan is None or situation.release < first_with_keras_3():
        return finding
    asks_for_keras_2 = situation.scan.system.variables.get(_LEGACY, "").lower() in _TRUE
    if finding.cause is keras.MADE_FOR_KERAS_3 and asks_for_keras_2:
        return keras.HELD_AT_KERAS_2(*finding.evidence)
    imports_keras = situation.project is not None and situation.project.imports_keras
    if finding.cause is keras.KERAS_2_ON_3 and (asks_for_keras_2 or imports_keras):
        return keras.PROJECT_FOR_KERAS_2(*finding.evidence).softened(finding.severity)
    return finding
