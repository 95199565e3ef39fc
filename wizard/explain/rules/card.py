"""A card that is too old or too new for TensorFlow or its libraries."""

from functools import partial

from wizard.catalog.cudnn import last_for_card, oldest_card
from wizard.catalog.libraries import role_of, version_in_name
from wizard.diagnose.causes import ambiguous, hardware, libraries
from wizard.diagnose.findings import Finding
from wizard.explain.rules.project_first import if_for_tensorflow_1
from wizard.explain.rules.rule import LIBRARY_CODES, LogRule, RuleInput
from wizard.i18n import N_, Text
from wizard.versions import parse, show

_OLDEST_IN_CURRENT_BUILDS = (6, 0)
_FIRST_NEEDING_CUDA_11 = (8, 0)
_TURING = (7, 5)
_BLACKWELL = (10, 0)
_PASCAL = (6, 1)
CUDNN_KERNEL_FAILED = "unknown cudnn status: 5003"
"""cuDNN 9's CUDNN_STATUS_EXECUTION_FAILED_CUDART, for which TensorFlow has no name."""
_BAD_CODE = ("CUDA_ERROR_INVALID_{PTX|HANDLE|IMAGE}", "a PTX JIT compilation failed")
_LIBRARY_FAILED = (
    "Blas {GEMM|SGEMM|xGEMM|GEMV|xGEMV|xGEMMBatched} launch failed",
    "_STATUS_{EXECUTION_FAILED|ARCH_MISMATCH}",
    "cuDNN launch failure",
    "failed to run cuBLAS routine: CUBLAS_STATUS_NOT_SUPPORTED",
    "failed to make cuFFT batched plan",
)


def _opened_cuda_before_11(seen: RuleInput) -> bool:
    return any(role_of(name) == "cudart" and version_in_name(name) < (11,) for name in seen.facts.opened)


def _no_code_for_card(seen: RuleInput) -> Finding:
    """The card is too new or too old, and only a log that names it shows which."""
    if not seen.facts.capability:
        return hardware.NO_CODE_FOR_CARD()
    return hardware.CARD_TOO_NEW_IN_LOG() if seen.facts.capability >= _TURING else hardware.CARD_TOO_OLD_IN_LOG()


def _compiled_on_first_use(seen: RuleInput) -> Finding:
    """A warning for a card that TensorFlow has no ready code for."""
    if parse(seen.values["pair"]) < _OLDEST_IN_CURRENT_BUILDS:
        return hardware.CARD_TOO_OLD_IN_LOG().softened("warning")
    return hardware.CARD_NEEDS_JIT_IN_LOG()


def _code_rejected(seen: RuleInput) -> Finding | None:
    """The driver would not load TensorFlow's code, and the log names a card that explains it."""
    capability = seen.facts.capability
    if capability >= _BLACKWELL:
        return hardware.CARD_TOO_NEW_IN_LOG()
    if capability and capability < _OLDEST_IN_CURRENT_BUILDS:
        return hardware.CARD_TOO_OLD_IN_LOG()
    return None


def _code_rejected_by_unnamed_card(seen: RuleInput) -> Finding | None:
    return None if seen.facts.capability else hardware.CARD_MAYBE_TOO_NEW_IN_LOG()


def _library_predates_or_dropped_card(seen: RuleInput) -> Finding | None:
    """cuBLAS or cuDNN failed, and the versions in the log show that it does not support the card."""
    capability = seen.facts.capability
    cudnn = seen.facts.cudnn
    if capability >= _FIRST_NEEDING_CUDA_11 and _opened_cuda_before_11(seen):
        return if_for_tensorflow_1(hardware.CARD_TOO_NEW_IN_LOG(), seen)
    if capability and cudnn and capability < oldest_card(cudnn):
        card = Text(N_("cards of compute capability {capability}"), capability=show(capability))
        return libraries.CUDNN_DROPPED_CARD(found=show(cudnn), card=card, last=last_for_card(capability))
    return None


def _cudnn_probably_dropped_card(seen: RuleInput) -> Finding | None:
    """The usual reason for cuDNN 9's failure, unless the log names a card or a cuDNN that rules it out."""
    capability = seen.facts.capability or _PASCAL
    last_cudnn = last_for_card(capability)
    if not last_cudnn or (seen.facts.cudnn and capability >= oldest_card(seen.facts.cudnn)):
        return None
    return libraries.CUDNN_MAYBE_DROPPED_CARD(last=last_cudnn)


def _unknown_to_compiler(seen: RuleInput) -> Finding:
    """The compiler has either dropped this card or not yet heard of it. Its sm_86 is capability 8.6."""
    capability = parse(seen.values.get("pair")) or divmod(int(seen.values["number"][:3]), 10)
    return hardware.CARD_TOO_OLD_IN_LOG() if capability < _TURING else hardware.CARD_NEWER_THAN_COMPILER()


RULES = (
    LogRule(
        hardware.CARD_TOO_OLD_IN_LOG,
        "The minimum required Cuda capability is",
        "Ignoring {visible |}gpu device (…) with Cuda compute capability",
        fatal=False,
        until_gpu_works=True,
    ),
    LogRule(
        _no_code_for_card,
        "no kernel image is available for execution",
        "CUDA_ERROR_NO_BINARY_FOR_GPU",
        "cudaErrorNoKernelImageForDevice",
        "device kernel image is invalid",
        "CUDNN_STATUS_ARCH_MISMATCH",
        "invalid device function",
    ),
    LogRule(_compiled_on_first_use, "kernel binaries compatible with compute capability {pair}", fatal=False),
    LogRule(_code_rejected, *_BAD_CODE),
    LogRule(
        _code_rejected_by_unnamed_card,
        "CUDA_ERROR_INVALID_PTX",
        "'cu{LaunchKernel|ModuleGetFunction}(…failed with 'CUDA_ERROR_INVALID_HANDLE",
        guess=True,
        follows={"driver-too-old", "gpu-too-old"},
    ),
    LogRule(_library_predates_or_dropped_card, *_LIBRARY_FAILED, "No algorithm worked", CUDNN_KERNEL_FAILED),
    LogRule(
        _cudnn_probably_dropped_card, CUDNN_KERNEL_FAILED, guess=True, follows={*LIBRARY_CODES, "gpu-launch-timeout"}
    ),
    # Only releases up to 2.0 describe a card in these words, and they use CUDA 10 or earlier.
    LogRule(
        partial(if_for_tensorflow_1, hardware.CARD_TOO_NEW_IN_LOG()),
        *_LIBRARY_FAILED,
        needs=("major: {8|9|10|12} minor:",),
        unless=("libcudart.so.1{1|2}", "cudart64_1{1|2}"),
    ),
    LogRule(
        _unknown_to_compiler,
        "Value 'sm_{number}{a|}' is not defined for option",
        "'sm_{number}{a|}' is not a recognized processor",
        "Unsupported gpu architecture 'compute_{number}",
        "does not support target 'sm_{number}",
        "ptxas does not support CC {pair}",
        fatal=False,
        may_stop=True,
    ),
    LogRule(ambiguous.COMPILER_STOPS_AT_CARD, "LLVM ERROR: PTX version {version} does not support target"),
    LogRule(
        hardware.CARD_NEWER_THAN_COMPILER,
        "ptxas too old. Falling back to the driver",
        "Unknown compute capability {(|}{8|9|10|12}",
        unless=("ptxas does not support CC {3|5|6}.",),
        fatal=False,
        may_stop=True,
    ),
)
