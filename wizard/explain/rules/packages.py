"""Importing TensorFlow."""

from wizard.diagnose import codes
from wizard.diagnose.causes import python
from wizard.diagnose.findings import Finding
from wizard.explain.frames import PROGRAM
from wizard.explain.rules import protobuf
from wizard.explain.rules.rule import (
    IMPORTING_IN_NOTEBOOK,
    LIBRARY_CODES,
    LogRule,
    RuleInput,
    failed_import_from,
    importing,
)

_KERAS = python.PACKAGE_CLASH["keras"](name="Keras")

_PACKAGE_CODES = codes.in_group("package")
_LOADING_CODES = {
    *LIBRARY_CODES,
    "dll-load-failed",
    "vcredist-missing",
    "cpu-no-avx",
    "pagefile-too-small",
    "driver-missing",
}
_IMPORT_CODES = {
    *_PACKAGE_CODES,
    *_LOADING_CODES,
    "tf-install-broken",
    "tf-not-installed",
    "python-unsupported",
    "tf1-api",
    "tf-wrong-release",
}
"""Every fault that can make an import fail."""
_BEHIND_FAILED_IMPORT = {*_PACKAGE_CODES, *_LOADING_CODES, "tf1-api", "tf-wrong-release", "long-paths"}
_ERRORS = tuple(f"{name}Error" for name in ("Import", "ModuleNotFound", "Attribute", "Type", "Syntax", "Runtime", "OS"))


_IMPORTING = importing("tensorflow{/|}__init__.py")
_CLASSES = ("Variable", "Tensor", "Graph")
_TRY_TENSORFLOW = ("einops", "tensorboard", "torch", "transformers")
_TENSORFLOW_RUNS = ("lazy_loader.py", ": {I|W} tensorflow/")


def _class_missing(seen: RuleInput) -> Finding | None:
    """Every release has these classes. In other letter case, the name is the program's slip."""
    return _empty_tensorflow(seen) if seen.quoted("name") in _CLASSES else None


def _empty_tensorflow(seen: RuleInput) -> Finding:
    """Some packages use TensorFlow only if it can be imported, so a program for PyTorch can stumble on its remains."""
    package = seen.failing_package
    return python.EMPTY_FOLDER_LEFT(name=package) if package in _TRY_TENSORFLOW else python.IMPORT_FAILED()


def _brought_by_tensorflow(seen: RuleInput) -> Finding | None:
    return python.NOT_IN_THIS_PYTHON() if seen.failing_package == PROGRAM else None


RULES = (
    LogRule(
        python.PYTHON_TOO_NEW_IN_LOG,
        "No module named 'imp'",
        "module 'collections' has no attribute",
        "cannot import name '{name}' from '{collections|inspect}'",
        "conflicts with this version of Python",
        needs=(*_IMPORTING, "pywrap_tensorflow"),
    ),
    LogRule(python.PYTHON_TOO_NEW_IN_LOG, "(arg1,{ arg2,|} async)"),
    LogRule(
        python.NOT_IN_THIS_PYTHON,
        "No module named 'tensorflow'",
        "No module named tensorflow{!.|_}",
        "tensorflow: [NOT FOUND]",  # R's reticulate
        "Import 'tensorflow' could not be resolved",
        "Package(s) not found: tensorflow{!-|_}",
        "The 'tensorflow{-gpu|}{'|=|<}…distribution was not found",
        "No package metadata was found for tensorflow{!-|_}",
        "Unable to import 'tensorflow'",
        "requires the TensorFlow library but it was not found",
        "Error: TensorFlow is not installed",
        "Python module tensorflow{.keras|} was not found",
        follows={"python-unsupported", "tf-gpu-package-removed", "long-paths"},
    ),
    # Other programs say this whenever the import fails, for whatever reason.
    LogRule(
        python.NOT_IN_THIS_PYTHON,
        "Installation of TensorFlow not found",
        "TensorFlow installation not found",
        "At least one of TensorFlow 2.0 or PyTorch should be installed",
        "None of PyTorch, TensorFlow >= 2.0, or Flax have been found",
        unless=_IMPORTING,
        guess=True,
        follows=_IMPORT_CODES,
    ),
    # Keras has come with TensorFlow since 2.6, so without it there is usually no TensorFlow either.
    LogRule(
        python.NOT_IN_THIS_PYTHON,
        "No module named 'keras'",
        unless=(*_TENSORFLOW_RUNS, *_IMPORTING),
        guess=True,
        from_program=True,
    ),
    LogRule(
        _brought_by_tensorflow,
        "No module named 'absl'",
        unless=(*_TENSORFLOW_RUNS, *_IMPORTING),
        guess=True,
        from_program=True,
    ),
    LogRule(_KERAS, "No module named 'keras'", needs=_TENSORFLOW_RUNS, guess=True),
    LogRule(
        python.IMPORT_FAILED,
        "No module named {'|}tensorflow{_core|}.{python|core|tsl|compiler|_api|tools'|compat}",
        "No module named {'|}tensorflow_{core|estimator}",
        "No module named {'|}_pywrap_tensorflow",
        "cannot import name '{name}' from 'tensorflow{_core|}.{python|core|compiler}",
        "cannot import name '{name}' from partially initialized module 'tensorflow",
        "cannot import name {'|}{abs|pywrap_tensorflow|_pywrap_|py_checkpoint_reader}",
        "module 'tensorflow' has no attribute '{__version__|version|constant|compat|keras}'",
        # Early releases call tf.nn and tf.train by those two names, so a name that they lack is the program's.
        "module 'tensorflow{_core|}.{python|core}.{!ops.nn'|training.training'}{name}' has no attribute",
        "partially initialized module 'tensorflow' has no attribute",
        "from partially initialized module 'keras.{api|src}",
        "libtensorflow_{framework|cc}.so{.1|.2|}: {cannot open|undefined symbol}",
        "_pywrap_{name}: undefined symbol",
        "libtfkernel_sobol_op.so",
        "Registering two gradient with name '{name}'! (Previous registration was in register …tensorflow",
        "File already exists in database: tensorflow/",
        "ImportError: libprotobuf.so.{number}: cannot open",
        "tensorflow{_core|}/{python|core}/….so: undefined symbol",
        "Ignoring invalid distribution {-|~}ensorflow",
        "No such file or directory: '…tensorflow{module}-…dist-info{/|}{METADATA|RECORD}",
        "from 'tensorflow{module}' (unknown location)",
        "cannot import name 'keras' from 'tensorflow'",
        "Do not import tensorflow from its source directory",
        "{GLIBC|GLIBCXX|CXXABI}_{version}{'|} not found (required by …tensorflow",
        "_pywrap_{name}: {invalid ELF header|file too short|wrong ELF class}",
        "module 'ml_dtypes' has no attribute",
        "cannot import name '{name}' from 'ml_dtypes",
        "module '_pywrap_tensorflow{module}' has no attribute",
        "module 'tensorflow' has no attribute '{float32|int32|string|nn|test}'",
        "tensorflow-plugins/…: undefined symbol",
        *failed_import_from("tensorflow.{python|core}"),
        follows=_BEHIND_FAILED_IMPORT,
        follows_guesses=_PACKAGE_CODES,
        guess=True,
    ),
    LogRule(
        _class_missing,
        "module 'tensorflow' has no attribute '{name}'",
        follows=_BEHIND_FAILED_IMPORT,
        follows_guesses=_PACKAGE_CODES,
        guess=True,
    ),
    # A folder that an uninstall has left is imported as an empty TensorFlow. Releases without these are long gone.
    LogRule(
        _empty_tensorflow,
        "module 'tensorflow' has no attribute '{io|version}'",
        "No module named 'tensorflow.compat'",
        unless=_TENSORFLOW_RUNS,
        disproves={"tf-wrong-release"},
        guess=True,
    ),
    # Whatever the message, an error raised while a package is being imported is that package's.
    LogRule(
        protobuf.DAMAGED,
        *importing("google{/|}protobuf{/|}{module}.py"),
        needs=_ERRORS,
        guess=True,
        follows=_IMPORT_CODES,
    ),
    LogRule(
        _KERAS,
        *importing("packages{/|}keras{/|}__init__.py"),
        needs=("ImportError", "ModuleNotFoundError", "AttributeError: module", "TypeError"),
        unless=_IMPORTING,  # Keras imports TensorFlow
        guess=True,
        follows=_IMPORT_CODES,
    ),
    LogRule(
        python.IMPORT_FAILED,
        "Failed to load the native TensorFlow runtime",
        *_IMPORTING,
        *importing("tensorflow{_core|}{/|}python{/|}{__init__|pywrap_tensorflow}.py"),
        IMPORTING_IN_NOTEBOOK,
        needs=(*_ERRORS, "Failed to load the native TensorFlow runtime"),
        unless=("KeyboardInterrupt",),
        follows=_IMPORT_CODES,
        follows_guesses=_PACKAGE_CODES,
        guess=True,
    ),
)
