"""A Keras that is set to compute with something other than TensorFlow, and cannot."""

from wizard.diagnose.causes import keras
from wizard.diagnose.findings import Finding
from wizard.explain.rules.rule import IMPORTING_EITHER, LogRule, RuleInput


def _missing_framework(seen: RuleInput) -> Finding | None:
    """As it starts, Keras imports another framework only if it is set to use that."""
    return keras.OTHER_BACKEND() if seen.failing_package == "keras" else None


RULES = (
    LogRule(_missing_framework, "No module named '{jax|torch|theano|cntk|plaidml}'", needs=IMPORTING_EITHER),
    LogRule(
        keras.OTHER_BACKEND,
        "ValueError: {Unable to import|Unsupported} backend :",
        "ImportError: The openvino backend is not installed",
    ),
)
