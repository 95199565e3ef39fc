"""Messages which show that something failed, and name no cause."""

from wizard.explain.rules.installing import FROM_REQUIREMENTS

MAYBE_SET_UP = (
    # The card failed.
    "CUDA_ERROR_{!OUT_OF_MEMORY}",
    "CUDNN_STATUS_{!SUCCESS}",
    "CUBLAS_STATUS_{!SUCCESS}",
    "unknown cudnn status:",
    # The program or its model was made with another release of TensorFlow.
    "module 'tensorflow{_core|}.{_api.v1|contrib|python}.{module}' has no attribute",
    "bad marshal data",
    "Layer count mismatch when loading weights",
    "Expected a model.weights.h5",
)
"""Errors whose cause no finding names, though it would be wrong to say that the set-up has no part in them."""
VAGUE_ERROR = "{Runtime|OS|System}Error{:| Traceback}"
"""Programs raise these themselves, and so do the libraries below TensorFlow."""
FAILED_IN_PYCHARM = "finished with exit code {!0}"
CRASHES = (
    "{Internal|Unknown|Import|Unimplemented|FailedPrecondition|NotFound}Error{:| Traceback}",
    VAGUE_ERROR,
    "Check failed:",
    "Non-OK-status:",
    "Segmentation fault",
    "core dumped",
    "Fatal Python error",
    "Windows fatal exception",
)
"""The program ended, and not for a mistake in its own code."""
WHEEL_NOT_SUPPORTED = ".whl is not a supported wheel on this platform"
UNEXPLAINED_FAILURES = (
    WHEEL_NOT_SUPPORTED,
    "ERROR: Invalid requirement:",
    *MAYBE_SET_UP,
    *CRASHES,
    "{kernel|Kernel} {died|appears to have died|crashed|process died}",
    FAILED_IN_PYCHARM,
    "Result = FAIL",
    "UnsatisfiableError",
    "PackagesNotFoundError",
    "ResolutionImpossible",
    "No solution found when resolving",
    "Could not solve for environment specs",
    "No matching distribution found",
    "Could not install packages",
    "requires a different Python",
    "Could not find suitable distribution for",
    "exited-with-error",
)
"""Signs that something failed, which do not say why."""
PIN_NOT_FOUND = "No matching distribution found for …=={version}"
FROM_A_LIST = (FROM_REQUIREMENTS, "Invalid requirement: …(from line {number} of")
"""pip is working from a requirements file, or has refused a line of one."""
TRACEBACK = ("Traceback (most recent call last)",)
LOGGED_ERROR = ("{: E|: F} {tensorflow/|external/|./tensorflow/|c:\\}", "{E|F}0000 00:00:")
"""The start of a line that TensorFlow's C++ code logged as an error."""
