"""The card's memory, and the PC's."""

import math
import re
from dataclasses import replace

from wizard.catalog.builds import last_of_tensorflow_1, newest_release
from wizard.catalog.libraries import role_of, version_in_name
from wizard.diagnose.causes import ambiguous, hardware, installing
from wizard.diagnose.findings import Cause, Finding
from wizard.diagnose.memory import memory_snippets
from wizard.explain.facts import Facts
from wizard.explain.rules.card import CUDNN_KERNEL_FAILED
from wizard.explain.rules.rule import ANY_GPU_FAULT, LogRule, RuleInput
from wizard.explain.rules.statuses import CUFFT_FAILED_INSIDE
from wizard.i18n import N_, Text
from wizard.versions import Version

_TOO_LITTLE_FOR_CUDNN = 256 << 20
_TOO_LITTLE_TO_START_MB = 1000
_END_OF_LOG = 20_000
_TRACEBACK_REACH = 3000
_KILLED_BY_SHELL = re.compile(r"(?:^|[\d\]%.] ?|zsh: )[Kk]illed(?:: 9)?(?: *$| {2,}\S| +python)", re.MULTILINE)
_PIP_DOWNLOADING = re.compile(r"(?:Collecting tensorflow|Downloading \S*tensorflow)[^\n]*\n?[^\n]*\n?\s*Killed")
_MAKING_WEIGHTS = re.compile(r"in add_weight\b|initializers\w*\.py\W+line|node \S{1,200}/(?:Initializer/|Assign\b)")
_INITIALISER_FAILED = re.compile(
    r"in error_handler\b.{0,200}\n(?:.{0,200}\n){1,3}?"
    r".{0,300}(?:random|backend)\.py\W+line \d+, in (?:random_)?(?:uniform|normal|truncated_normal)\b"
)
"""Keras hides its own frames between a layer's call and the function that draws the layer's first weights."""
_IN_LAYERS_CALL = "Exception encountered when calling"
"""Layers that add noise draw numbers too, as many as the batch needs."""
_REQUEST = re.compile(r"(?:while|memory) trying to allocate (\d{1,5}\.\d\d)GiB(?! with freed| from the lower end with)")
_MEMORY_AT_START = re.compile(r"device:GPU:0 with ([1-9]\d{0,6}) MB memory")
_NEARLY_FULL = 0.9
_CUDA_OF_TENSORFLOW_1_ONLY = ((8, 0), (9, 0))
_DIVIDE_BATCH = N_("Divide the batch size by {divisor}, and then halve it until it fits.")
_NOT_A_FAILURE = "The caller indicates that this is not a failure"
_REQUEST_FAILED = "(rounded to {number})requested by op"
_ALLOCATOR_GAVE_UP = "Current allocation summary follows"
_NO_HANDLE = "create {cudnn|cublas} handle"
_IN_MAIN_MEMORY = (
    "by allocator {cpu|mklcpu|gpu_host|cuda_host}",
    "Allocator ({cpu|mklcpu|gpu_host_bfc|cuda_host_bfc}) ran out of memory",
    "Resource{_|}exhausted{Error|}: MemoryError",
)
PINNED_MEMORY = ("bytes on host: CUDA_ERROR_OUT_OF_MEMORY", "could not allocate pinned host memory")
"""CUDA's words for a full card, but about the PC's main memory."""
_BACKING_OFF = (
    "failed to allocate …bytes) from device{: CUDA_ERROR|: RESOURCE_EXHAUSTED: : CUDA_ERROR|}",
    "Failed to allocate device memory of …bytes): RESOURCE_EXHAUSTED:…CUDA_ERROR_OUT_OF_MEMORY",
)
"""The allocator was refused a block, and will ask for a smaller one."""


def _release(facts: Facts) -> Version:
    """The TensorFlow that the snippets are written for."""
    if facts.tensorflow:
        return facts.tensorflow
    is_old = any(role_of(name) and version_in_name(name) in _CUDA_OF_TENSORFLOW_1_ONLY for name in facts.opened)
    return last_of_tensorflow_1() if is_old else newest_release()


def _with_snippets(cause: Cause, seen: RuleInput) -> Finding:
    return cause().with_snippets(*memory_snippets(_release(seen.facts)))


def _exhausted(seen: RuleInput) -> Finding:
    return _with_snippets(hardware.MEMORY_EXHAUSTED, seen)


def _no_room_for_libraries(seen: RuleInput) -> Finding:
    return _with_snippets(ambiguous.NO_ROOM_FOR_LIBRARIES, seen)


def _batch_too_large(seen: RuleInput) -> Finding:
    """It is the batch, unless the model was still being built."""
    end = seen.text[-_END_OF_LOG:]
    if _MAKING_WEIGHTS.search(end) or (_INITIALISER_FAILED.search(end) and _IN_LAYERS_CALL not in end):
        return ambiguous.MODEL_TOO_LARGE()
    growth = memory_snippets(_release(seen.facts))[0]  # a fixed share would leave it even less
    finding = ambiguous.BATCH_TOO_LARGE().with_snippets(growth)
    times = _times_too_large(seen.text)
    if times <= 2:  # halving will do
        return finding
    divisor = 2 ** math.ceil(math.log2(times))
    return replace(finding, fixes=(Text(_DIVIDE_BATCH, divisor=divisor), *finding.fixes[1:]))


def _times_too_large(text: str) -> float:
    """How many times the last refused block exceeds all that TensorFlow had on the card; 0 where that is not shown."""
    requests = _REQUEST.findall(text[-_END_OF_LOG:])
    memory = _MEMORY_AT_START.search(text)
    return float(requests[-1]) * 1024 / int(memory[1]) if requests and memory else 0


def _copy_refused(seen: RuleInput) -> Finding:
    """It is the data, unless a model's weights were being loaded."""
    return _exhausted(seen) if "load_weights" in seen.text_before(_TRACEBACK_REACH) else ambiguous.DATA_TOO_LARGE()


def _started_with_little(seen: RuleInput) -> Finding | None:
    """Other programs left TensorFlow so little that no batch is to blame."""
    return _exhausted(seen) if int(seen.values["number"]) < _TOO_LITTLE_TO_START_MB else None


def _killed(seen: RuleInput) -> Finding | None:
    """The finding, if the word is the shell's own message and not a part of some sentence."""
    if not _KILLED_BY_SHELL.search(seen.text[-_END_OF_LOG:]):
        return None
    is_installing = _PIP_DOWNLOADING.search(seen.text[-_END_OF_LOG:])
    return installing.INSTALLER_KILLED() if is_installing else ambiguous.KILLED()


def _probably_exhausted(seen: RuleInput) -> Finding:
    return _with_snippets(hardware.MEMORY_LIKELY, seen)


def _little_free(seen: RuleInput) -> Finding | None:
    """cuDNN could not start, and says how much memory was left."""
    return _exhausted(seen) if int(seen.values["number"]) < _TOO_LITTLE_FOR_CUDNN else None


def _nearly_full(seen: RuleInput) -> Finding | None:
    """A warning if every card in nvidia-smi's table is nearly full."""
    shares = (int(card.values["number"]) / max(1, int(card.values["total"])) for card in seen.every)
    return _with_snippets(hardware.MEMORY_BUSY, seen) if min(shares) > _NEARLY_FULL else None


_TENSOR_DID_NOT_FIT = (
    "OOM when allocating tensor",
    "Out of memory while trying to allocate",
    "ResourceExhaustedError{:| Traceback| (see above}",
    "Resource{_|}exhausted: {failed to allocate|OOM|Out of memory}",
    "list of allocated tensors when OOM happens",
    "Failed to allocate {request for|scratch buffer}",
    "Message: failed to allocate memory",
    "cuMemAllocAsync failed to allocate",
)
_CODE_DID_NOT_FIT = "Failed to load in-memory CUBIN…CUDA_ERROR_OUT_OF_MEMORY"
"""Compiled code is loaded outside the memory that TensorFlow has reserved."""
_NOT_THE_CARD = (*_IN_MAIN_MEMORY, "No space left on device", "Too many open files")

RULES = (
    LogRule(_killed, "Killed", guess=True, from_program=True),
    LogRule(
        ambiguous.KILLED,
        "{exit code|exit status|exited with code}{:|} 137",
        "{已杀死|죽었음|Getötet|Processus arrêté|Terminado (killed)|Убито}",
        "{signal 9: |Signals.}SIGKILL",
        "Out of memory: Kill{ed|} process",
        "{OOMKilled|oom-kill event|oom_kill event}",
        "session crashed after using all available RAM",
        guess=True,
        from_program=True,
    ),
    LogRule(
        _started_with_little,
        "device:GPU:0 with {number} MB memory",
        needs=(*_TENSOR_DID_NOT_FIT, _REQUEST_FAILED, _ALLOCATOR_GAVE_UP, _NO_HANDLE),
        unless=_NOT_THE_CARD,
    ),
    LogRule(
        _copy_refused,
        "Dst tensor is not initialized",
        "Failed copying input tensor from…device:GPU:0 in order to run _EagerConst",
        unless=_NOT_THE_CARD,
    ),
    LogRule(_batch_too_large, *_TENSOR_DID_NOT_FIT, unless=_NOT_THE_CARD),
    LogRule(
        _no_room_for_libraries, "_STATUS_ALLOC_FAILED", "CUFFT_ALLOC_FAILED", _CODE_DID_NOT_FIT, unless=_NOT_THE_CARD
    ),
    LogRule(
        _exhausted,
        "cudaErrorMemoryAllocation",
        "{Status:|CUDA|CUDA error:|failed:} out of memory",
        "CUDA-capable {devices are|device(s) is/are|device is} busy or unavailable",
        unless=_NOT_THE_CARD,
    ),
    # Only a request that has really failed names its operation, even below the warnings that say "not a failure".
    LogRule(_batch_too_large, _REQUEST_FAILED, unless=_IN_MAIN_MEMORY, survivable=True),
    # The allocator prints its state both when it fails and when it can do without the memory.
    LogRule(
        _batch_too_large,
        "_bfc) ran out of memory trying to allocate",
        "Sum Total of in-use chunks",
        "Chunks of size {number} totalling",
        "Total Chunks: {number}, Chunks in use",
        "InUse at … of size {number}",
        "MaxAllocSize:",
        "{Chunk|Free} at 0x{module} of size",
        unless=(*_IN_MAIN_MEMORY, _NOT_A_FAILURE),
    ),
    LogRule(
        _exhausted,
        "CUDA_ERROR_OUT_OF_MEMORY",
        unless=(*_IN_MAIN_MEMORY, *PINNED_MEMORY),
        not_within=(*_BACKING_OFF, _CODE_DID_NOT_FIT),
    ),
    LogRule(_exhausted, *_BACKING_OFF, unless=_IN_MAIN_MEMORY, fatal=False, survivable=True),
    LogRule(_little_free, "Memory usage: {number} bytes free"),
    LogRule(_nearly_full, "{W|N/A}{number}MiB / {total}MiB", fatal=False),
    LogRule(
        _probably_exhausted,
        "create cudnn handle: CUDNN_STATUS_{NOT_INITIALIZED|INTERNAL_ERROR}",
        "CUDNN_STATUS_NOT_INITIALIZED",
        "CUBLAS_STATUS_NOT_INITIALIZED",
        "failed to create cublas handle",
        "cuSolverDN instance",
        "Could not create cudnn handle",
        "failed to initialize batched cufft plan",
        "No BLAS support for stream",
        "device CUDA:{number} not supported by XLA service",
        "Failed to determine best cudnn convolution algorithm",
        "Failed to create cuFFT batched plan",
        "cuDNN launch failure",
        "Failed to get convolution algorithm",
        "Fail to find the dnn implementation",
        "Blas {GEMM|SGEMM|xGEMM|GEMV|xGEMV|xGEMMBatched} launch failed",
        "Attempting to perform BLAS operation using StreamExecutor without BLAS support",
        "Check failed: stream->parent()->GetConvolve",
        "No algorithm worked",
        guess=True,
        follows=ANY_GPU_FAULT,
        unless=(CUDNN_KERNEL_FAILED, CUFFT_FAILED_INSIDE),
    ),
)
