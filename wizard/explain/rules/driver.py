"""The driver, as TensorFlow, nvidia-smi and deviceQuery report it."""

import re

from wizard.catalog.builds import builds
from wizard.diagnose import codes
from wizard.diagnose.causes import ambiguous, hardware, installing, python
from wizard.diagnose.findings import Finding
from wizard.explain.facts import GPU_IN_USE
from wizard.explain.matcher import Match, SearchedLog
from wizard.explain.rules.rule import ANY_GPU_FAULT, CARD_CODES, DRIVER_CODES, LogRule, RuleInput
from wizard.versions import parse, show

EMPTY_LIST = (
    "list_physical_devices('GPU'){)|}{)|}{'|}{Out[1]:|Out[2]:|Out[3]:|}[]",
    "{compiler flags.|Could not find TensorRT|GPU devices...|TF_ENABLE_ONEDNN_OPTS=0.}[]",
    "GPU{s|} {Available|devices|detected|found|}{:|?|?:} []",
    "Num GPUs{ Available|}{:|} 0{!.}",
    "GPU{ is|} available{:|?|?:} False",
    "is_gpu_available(){)|} False",
    "GPU device not found",
    "No GPU{s|} {devices |}{found|detected}",
    "GPUs: None detected",
    "Not enough GPU hardware devices available",
    "available devices are [ /job:localhost/replica:0/task:0/{device:|}CPU:0 ]",
    "available devices are [ …CPU:0, /job:{name}/replica:0/task:0/device:XLA_",
    "device '/device:GPU:0'. All available devices […device:CPU:0, /job:{name}/replica:0/task:0/device:XLA_GPU",
    "Device mapping: no known devices",
    # An operation with no kernel at all is absent from the build, whatever the card.
    "Registered devices: [CPU{]|, XLA_CPU]|, XLA_CPU, XLA_GPU]}{!, Registered kernels: <no|Registered kernels: <no}",
    "only supports NHWC on device type CPU",
    "op currently only supports the NHWC tensor format on the CPU",
    "Conv2DCustomBackprop{Input|Filter}Op only supports NHWC",
    "However this machine only has: ['/cpu:0'{]|, '/xla_}",
    "visible_device_list' listed an invalid {GPU|Device} id '0' but visible device count is 0",
    "Could not satisfy explicit device specification '/device:GPU:0' because no devices matching",
    "Physical GPUs{:|} 0{!.}",
    "/device:GPU:0 unknown device",
    "GPU{s|}{'|} []",
    "GPU{s|} {is |}NOT AVAILABLE{! for| in| on}",
    "Please install GPU version of TF",
    "All available devices [/job:localhost/replica:0/task:0/device:CPU:0]",
    "Generic conv implementation only supports NHWC",
    # The usual snippets take the first card of a list that is empty.
    "set_{memory_growth|visible_devices|virtual_device_configuration}({name}[0]…IndexError: list index out",
    "list_physical_devices('GPU')[0]…IndexError: list index out",
)
"""How programs, tutorials' snippets and TensorFlow itself say that no card is listed."""
_AT_WORK = (
    "synchroniz",
    "polling for event",
    "failed to {enqueue|launch|record|allocate|load}",
    "cuLaunchKernel",
    "Epoch",
)


def _by_number(error: str) -> tuple[str, ...]:
    """How TensorFlow prints an error of cuInit whose name it could not get from the driver."""
    return f"cuInit: … UNKNOWN ERROR ({error})", f"cuInit: CUresult({error})"


def _versions_differ(seen: RuleInput) -> Finding | None:
    """The driver's library and its kernel module are of different versions."""
    library = parse(seen.values["version"])[:2]
    kernel = parse(seen.values["other"])[:2]
    return None if library == kernel else hardware.DRIVER_MISMATCH(f"libcuda {show(library)} ≠ {show(kernel)}")


def no_card_listed(seen: RuleInput) -> Finding:
    """The finding for an empty list of cards, which has a certain cause only in a late release on Windows."""
    last_for_windows = builds("windows")[0].release
    if seen.facts.os == "windows" and seen.facts.tensorflow > last_for_windows:
        return python.WINDOWS_CUT_OFF(tensorflow=show(seen.facts.tensorflow))
    return hardware.NO_CARD_IN_LOG()


def _closing_empty_list(log: SearchedLog) -> list[Match]:
    """The bare [] that ends a log, since the usual one-line test prints nothing else."""
    end = len(log.squeezed)
    stands_alone = re.search(rb"(^|[.)'0-9]|\]:)\[\]$", log.squeezed[-4:])
    belongs_to_an_error = b"error:" in log.squeezed[-300:]
    if stands_alone and not belongs_to_an_error:
        return [Match(end - len("[]"), end, {})]
    return []


_EMPTY_THE_LIST = codes.possible_causes("no-gpu-visible") | {"gpu-allocator-refused"}
NO_CARD_LISTED = LogRule(
    no_card_listed,
    *EMPTY_LIST,
    fatal=False,
    finder=_closing_empty_list,
    until_gpu_works=True,
    provokes_errors=True,
    follows=_EMPTY_THE_LIST,
    follows_guesses=_EMPTY_THE_LIST - {"no-gpu-visible"},
)
_WHY_NO_CARD = {*DRIVER_CODES, "gpu-allocator-refused"}
_IN_CONTAINER = ("/usr/local/nvidia/lib", "/usr/local/cuda/compat", "File '/{content|kaggle}/")
"""Folders that only NVIDIA's images, Colab and Kaggle have."""
RULES = (
    LogRule(
        ambiguous.NO_DRIVER_IN_CONTAINER,
        "The NVIDIA Driver was not detected",
        fatal=False,
        until_gpu_works=True,
    ),
    LogRule(
        ambiguous.NO_DRIVER_IN_CONTAINER,
        "Could not load dynamic library 'libcuda.so.1'",
        "cuInit: … UNKNOWN ERROR ({303|34|-1})",
        "kernel driver does not appear to be running on this host",
        needs=_IN_CONTAINER,
        fatal=False,
        until_gpu_works=True,
    ),
    # The library that opened is the stand-in which TensorFlow's images hold until Docker mounts the real one.
    LogRule(
        ambiguous.NO_DRIVER_IN_CONTAINER,
        "cuInit: … UNKNOWN ERROR (-1)",
        needs=("Successfully opened dynamic library libcuda.so.1",),
        fatal=False,
        until_gpu_works=True,
    ),
    LogRule(
        ambiguous.CONTAINER_NEWER_THAN_DRIVER,
        "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
        "forward compatibility was attempted on non supported HW",
        needs=_IN_CONTAINER,
        fatal=False,
    ),
    LogRule(ambiguous.WSL_BLOCKED, "GPU access blocked by the operating system"),
    LogRule(
        installing.CONDA_SEES_NO_DRIVER,
        "nothing provides __cuda…needed by {tensorflow|cuda|nccl}",
        "__cuda…which is missing on the system",
        "- tensorflow{-gpu|}[version=…] -> __cuda",
    ),
    LogRule(
        ambiguous.WSL_DRIVER_CRASHES,
        "double free {detected|or corruption}",
        "received signal SIGSEGV",
        needs=("cuInit () from /usr/lib/wsl/",),
    ),
    LogRule(
        ambiguous.STUB_DRIVER,
        "CUDA_ERROR_STUB_LIBRARY",
        "CUDA driver is a stub library",
        *_by_number("34"),
        fatal=False,
        until_gpu_works=True,
    ),
    LogRule(
        ambiguous.NO_DRIVER_LIBRARY,
        *_by_number("{303|-1}"),
        fatal=False,
        until_gpu_works=True,
    ),
    LogRule(
        hardware.DRIVER_MISSING,
        "Command 'nvidia-smi' not found",
        "No such file or directory: 'nvidia-smi'",
        "Found no NVIDIA driver on your system",
        "NVML Shared Library Not Found",
        "NVMLError_{LibraryNotFound|DriverNotLoaded}",
        "NVIDIA-SMI couldn't find {libnvidia-ml|nvml.dll}",
        "nvidia-smi{'|}{:|} {command not found|not found|is not recognized|No such file}",
        "nvidia-smi{'|}{:|} {不是内部|は、内部|은(는) 내부|не является|ist entweder|n'est pas|no se reconoce|não é}",
        "nvidia-smi{'|}{:|} {未找到命令|コマンドが見つかりません|명령을 찾을 수 없|명령어를 찾을 수 없}",
        "command not found: nvidia-smi",
        "ObjectNotFound: (nvidia-smi",
        fatal=False,
        until_gpu_works=True,
    ),
    LogRule(
        hardware.DRIVER_SILENT,
        "kernel driver does not appear to be running on this host",
        "no NVIDIA GPU device is present: /dev/nvidia0 does not exist",
        "couldn't communicate with the NVIDIA driver",
        "was unable to find libcuda.so DSO loaded into this program",
        "modprobe: {FATAL: Module nvidia|ERROR: could not insert 'nvidia}",
        "{NVML|nvml error}: Driver Not Loaded",
        fatal=False,
        until_gpu_works=True,
        follows={"gpu-hidden"},
    ),
    LogRule(
        hardware.DRIVER_MISMATCH,
        "Driver/library version mismatch",
        "NVRM: API mismatch",
        "libnvidia-fatbinaryloader.so.{version}: cannot open",
        fatal=False,
    ),
    # These speak only of libcuda, of which CUDA's compat package brings a second copy.
    LogRule(
        ambiguous.DRIVER_FILES_DIFFER,
        "CUDA_ERROR_SYSTEM_DRIVER_MISMATCH",
        "CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE",
        "does not match DSO version",
        "unsupported display driver / cuda driver combination",
        "forward compatibility was attempted on non supported HW",
        "cudaGetDeviceCount returned 80{3|4}",
        *_by_number("80{3|4}"),
        fatal=False,
    ),
    LogRule(
        _versions_differ,
        "libcuda reported version is: {version}………kernel reported version is: {other}",
        fatal=False,
        unless=("does not match DSO version",),
    ),
    LogRule(
        hardware.DRIVER_TOO_OLD_IN_LOG,
        "driver version is insufficient",
        "cudaErrorInsufficientDriver",
        "could not find cu{Device|Ctx|Launch|Module}{module} in libcuda",
        "cudaErrorCallRequiresNewerDriver",
        "cuDevicePrimaryCtxGetState(…(0 vs. 303)",
        "undefined symbol: cu{Device|Ctx|Launch|Module}",
        "not supported in the installed CUDA driver",
        "cudaGetDeviceCount returned 35",
        "CUDA_ERROR_UNSUPPORTED_PTX_VERSION",
        "PTX was compiled with an unsupported toolchain",
        "NVIDIA driver on your system is too old",
        "please update your driver to a newer version",
        "unsatisfied condition: cuda>=",
        follows={"driver-missing"},
    ),
    LogRule(
        hardware.DRIVER_MAYBE_TOO_OLD,
        "Possibly insufficient driver version",
        guess=True,
        follows=ANY_GPU_FAULT - CARD_CODES,
    ),
    LogRule(
        hardware.DRIVER_BEHIND_IN_LOG,
        "driver's CUDA version is {version} which is older than the {ptxas CUDA|PTX compiler} version",
        fatal=False,
    ),
    LogRule(
        hardware.CARD_HIDDEN,
        "this hides all GPUs from CUDA",
        "CUDA_VISIBLE_DEVICES{']|}{=|:| is set to }{'|}{-1|''|an empty string|none'|NoDevFiles}",
        fatal=False,
        until_gpu_works=True,
    ),
    LogRule(
        ambiguous.BAD_CARD_LIST,
        "cuInit: …CUDA_ERROR_INVALID_DEVICE",
        *_by_number("101"),
        fatal=False,
        until_gpu_works=True,
    ),
    LogRule(
        ambiguous.NO_DEVICE,
        "CUDA_ERROR_NO_DEVICE",
        *_by_number("100"),
        "cudaErrorNoDevice",
        "no CUDA-capable device is detected",
        fatal=False,
        until_gpu_works=True,
        follows=_WHY_NO_CARD,
    ),
    LogRule(
        hardware.CUDA_WILL_NOT_START,
        "cuInit: …CUDA_ERROR_UNKNOWN",
        *_by_number("999"),
        fatal=False,
        until_gpu_works=True,
        follows=_WHY_NO_CARD,
    ),
    LogRule(
        ambiguous.CONTAINER_LACKS_DRIVER_PART,
        "cuInit: …CUDA_ERROR_NOT_FOUND",
        fatal=False,
        until_gpu_works=True,
        follows=_WHY_NO_CARD,
    ),
    LogRule(
        ambiguous.CUDA_AFTER_FORK,
        "{cuInit|CUDA device count}: …CUDA_ERROR_NOT_INITIALIZED",
        fatal=False,
        follows=_WHY_NO_CARD,
    ),
    LogRule(ambiguous.CUDA_AFTER_FORK, "Failed setting context: CUDA_ERROR_NOT_INITIALIZED", follows=_WHY_NO_CARD),
    LogRule(ambiguous.NO_DRIVER_IN_CONTAINER, "libcuda.so.1: file too short"),
    LogRule(
        ambiguous.DOCKER_WITHOUT_TOOLKIT,
        "could not select device driver",
        "Unknown{ or invalid|} runtime {specified|name:} nvidia",
        fatal=False,
        until_gpu_works=True,
        follows=_WHY_NO_CARD,
    ),
    LogRule(
        hardware.NO_CARD_OFFERED,
        "failed call to cuInit",
        "cudaGetDeviceCount returned {3|100|999|802}",
        "No devices were found",
        "nvidia-container-cli: initialization error",
        "No CUDA GPUs are available",
        "No GPU devices available on machine",
        "cudaGetDevice() failed. Status: {initialization|unknown} error",
        "Unable to determine the device handle for GPU",
        "GPU has fallen off the bus",
        "Failed to initialize NVML",
        fatal=False,
        until_gpu_works=True,
        follows=_WHY_NO_CARD,
    ),
    LogRule(
        ambiguous.NO_SESSION,
        "no supported devices found for platform CUDA",
        "failed initializing StreamExecutor for CUDA device",
        "failed call to cuDevicePrimaryCtxRetain",
        guess=True,
        follows=ANY_GPU_FAULT,
    ),
    LogRule(
        hardware.NO_CARD_OFFERED,
        "CUDA runtime implicit initialization on GPU",
        "cudaGetDevice() failed",
        "cudaGetDeviceCount {returned|failed}",
        guess=True,
        follows=ANY_GPU_FAULT,
    ),
    # Before any work has started, the driver could not open the card. Later on it could mean anything.
    LogRule(
        hardware.CUDA_WILL_NOT_START,
        "CUDA_ERROR_UNKNOWN",
        guess=True,
        unless=(*GPU_IN_USE, *_AT_WORK),
        follows=ANY_GPU_FAULT,
    ),
    NO_CARD_LISTED,
    LogRule(
        no_card_listed,
        "No OpKernel was registered to support Op 'Cudnn",
        unless=(*GPU_IN_USE, "Registered devices:"),
        follows=_EMPTY_THE_LIST,
    ),
    LogRule(
        no_card_listed,
        "[PhysicalDevice(name='/physical_device:CPU:0', device_type='CPU')",
        "[name: '/{device:|}CPU:0' device_type: 'CPU'",
        "list_local_devices()…['/{device:|}CPU:0'{]|, '/device:XLA_}",
        # Brackets that are printed between other things. Near an error, they could be a tensor's shape.
        "[]20{number}-{total}-",
        "[]{I|W|E}0000 00:00",
        "[]{WARNING: All log messages|Process finished with|PS C:|(base)|(venv)}",
        fatal=False,
        unless=(*GPU_IN_USE, "Error:", "shape"),
        follows=_EMPTY_THE_LIST,
    ),
)
