"""A NumPy that does not fit, or is damaged.

TensorFlow's own limits often admit a NumPy that fails, so a message that shows which one is needed names it.
"""

import re

from wizard.catalog.builds import may_be_later
from wizard.catalog.numpy_builds import last_with_numpy_1, last_without_numpy_2
from wizard.diagnose.causes import neighbours, programs, python
from wizard.diagnose.findings import Finding
from wizard.explain.frames import PROGRAM
from wizard.explain.rules.failing_companion import COMPANIONS
from wizard.explain.rules.rule import LogRule, Reader, RuleInput, failed_import_from
from wizard.versions import Version, show

_CLASH = python.PACKAGE_CLASH["numpy"](name="NumPy")
_OTHER_SIZE = "numpy.{dtype|ndarray|ufunc} size changed, may indicate binary incompatibility"
_BUILT_FOR = "module {compiled against API|was compiled against NumPy C-API} version "
_LAST_BEFORE: dict[Version, tuple[Version, Version]] = {
    (1, 24): ((3, 11), last_without_numpy_2()),
    (2,): ((3, 12), last_with_numpy_1()),
}
"""The last Python and the last TensorFlow that can have a NumPy below each version."""
_ALIAS = re.compile(r"has no attribute .(object|bool|int|float|str|complex)\b")
_RENAMED = re.compile(r"(np\.\w+)\W+was removed in the NumPy 2\.0 release\. Use\W+(np\.\w+)")
_REACH = 100


def _too_new(requirement: str) -> Finding:
    return python.PACKAGE_TOO_NEW_IN_LOG["numpy"](name="NumPy", requirement=requirement)


def _too_old(requirement: str) -> Finding:
    return python.PACKAGE_TOO_OLD_IN_LOG["numpy"](name="NumPy", requirement=requirement)


def _removed_by(version: Version) -> Reader:
    """The reader for a name that went with this NumPy. Going back cures all such names at once, if it is possible."""

    def read(seen: RuleInput) -> Finding:
        facts = seen.facts
        package = seen.failing_package
        last_python, last_release = _LAST_BEFORE[version]
        cannot_go_back = facts.python > last_python or facts.tensorflow > last_release
        surely_can = not (cannot_go_back or may_be_later(last_release, facts.tensorflow, facts.python))
        if package == PROGRAM and not surely_can and (names := _old_and_new(seen)):
            return programs.NUMPY_NAME_REMOVED(old=names[0], new=names[1])
        if cannot_go_back and package in COMPANIONS:
            return neighbours.COMPANION_MISMATCH(name=package.replace("_", "-"))
        if cannot_go_back:
            return programs.MADE_FOR_OLDER_NUMPY(numpy=show(version))
        return _too_new(f"numpy<{show(version)}")

    return read


def _needs_numpy_2(seen: RuleInput) -> Finding:
    """Read a module that was built for NumPy 2. Beside a TensorFlow that cannot have that, the module must go back."""
    return _CLASH if () < seen.facts.tensorflow[:2] <= last_without_numpy_2() else _too_old("numpy>=2,<2.6")


def _old_and_new(seen: RuleInput) -> tuple[str, str] | None:
    """The removed name and the one to write instead, where NumPy's message gives both."""
    text = seen.text_around(_REACH)
    if alias := _ALIAS.search(text):
        return f"np.{alias[1]}", alias[1]
    renamed = _RENAMED.search(text)
    return (renamed[1], renamed[2]) if renamed else None


RULES = (
    LogRule(_too_new("numpy<2.6"), "'builtin_function_or_method' object has no attribute '_tf_api_names"),
    # pandas prints this for optional helpers such as Bottleneck, and does without them.
    LogRule(_too_new("numpy<2"), "compiled using NumPy 1.x", "_ARRAY_API not found", may_pass=True),
    LogRule(_too_new("numpy<2"), f"Error: {_OTHER_SIZE}. Expected 96"),
    LogRule(_too_new("numpy<2.4"), "module 'numpy' has no attribute '{in1d|trapz}'"),
    LogRule(
        _removed_by((2,)),
        "was removed in the NumPy 2.0 release",
        "Unable to avoid copy while creating an array",
        "module 'numpy' has no attribute '{int0|uint0|bool8|math|product|cumproduct|VisibleDeprecationWarning}'",
    ),
    LogRule(
        _removed_by((1, 24)),
        "module 'numpy' has no attribute '{object|bool|int|float|str|complex|typeDict|long|unicode}'",
        "module 'numpy' has no attribute '{asscalar|alen|warnings|MachAr}'",
        "Error: np.{object|bool|int|float} was a deprecated alias",
        # An excerpt may lack the error that follows. From other files it is harmless: Keras 3 only looks for the name.
        "framework{/|}dtypes.py:{number}: FutureWarning: In the future np.{object|bool} will be defined",
    ),
    LogRule(_too_new("numpy<1.20"), "Cannot convert a symbolic Tensor (…strided_slice…) to a numpy array"),
    LogRule(
        _too_new("numpy<1.16.3"),
        "Object arrays cannot be loaded when allow_pickle=False",
        needs=("datasets{/|}{imdb|reuters}.py", "{imdb|reuters}.load_data"),
        from_program=True,
    ),
    # Each range ends below the next NumPy that broke the TensorFlow of its day.
    LogRule(
        _too_old("numpy>=1.16,<1.20"),
        _BUILT_FOR + "{0xa|0xb|0xc|0xd|a but|9 but}",
        "No module named {'|}numpy.core._multiarray_umath",
    ),
    LogRule(
        _too_old("numpy>=1.20,<1.24"),
        _BUILT_FOR + "0xe",
        f"Error: {_OTHER_SIZE}. Expected 88 from C header, got 80",
        "No module named 'numpy.typing'",
    ),
    LogRule(_too_old("numpy>=1.23,<1.24"), _BUILT_FOR + "{0xf|0x10}", "'numpy._DTypeMeta' object is not subscriptable"),
    LogRule(
        _too_old("numpy>=1.26.4,<2"),
        _BUILT_FOR + "0x11",
        "module 'numpy' has no attribute '{dtypes|exceptions}'",
        "No module named 'numpy.{exceptions|dtypes|_core}'",
    ),
    LogRule(_needs_numpy_2, _BUILT_FOR + "0x12"),
    LogRule(
        _CLASH,
        "module 'numpy{module}' has no attribute",
        "No module named 'numpy._core.",
        "module compiled against {API|ABI} version",
        f"Error: {_OTHER_SIZE}",
        "Unable to convert function return value to a Python type! The signature was…() -> handle",
        "Check failed: PyBfloat16_Type.tp_base != nullptr",
        "Numpy installation (…) fails to pass a sanity check",
        "numpy.dtype has the wrong size",
    ),
    LogRule(_CLASH, _OTHER_SIZE, unless=(f"Warning: {_OTHER_SIZE}",)),
    LogRule(
        python.PACKAGE_DAMAGED["numpy"](name="NumPy"),
        "cannot import name '{name}' from 'numpy",
        *failed_import_from("numpy"),
        "numpy.{core|_core}.{multiarray|umath|_multiarray_umath} failed to import",
        "Importing the {numpy C-extensions|multiarray numpy extension module} failed",
        "All ufuncs must have type numpy.ufunc",
        "Error importing numpy: you should not try to import numpy from",
    ),
    LogRule(_CLASH, "initialization of _pywrap_{name} raised unreported exception", guess=True),
)
