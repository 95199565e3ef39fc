"""The card and its driver."""

from wizard.diagnose import cures
from wizard.diagnose.findings import Cause
from wizard.i18n import N_

_UPDATE_DRIVER = N_("Install the newest driver for your card from nvidia.com/drivers, then restart the PC.")
_USE_CPU = N_("TensorFlow still works on the processor, only more slowly.")
_LIVE_TEST = N_("Run the live test: it shows whether the card really computes.")
_NEWER_TENSORFLOW = N_("Use a newer TensorFlow and its CUDA. On Windows, releases after 2.10 need WSL2.")
CHECK_THIS_PC = N_("Let the wizard check the PC where this happened: that shows what the log cannot.")
PASS_CARD_TO_CONTAINER = N_("In Docker, start the container with --gpus all. On a cluster or in Colab, ask for a GPU.")
_RESTART = N_("Restart the PC: CUDA can stop working after sleep (suspend) or a driver update.")
_DRIVER = (cures.driver(),)
_BEST_RELEASE = (cures.release(),)
_TEST = (cures.wizard("verify"),)
_GROWTH = (cures.variable("TF_FORCE_GPU_ALLOW_GROWTH", "true"), cures.wizard("save-setting"))
_LIST_PROGRAMS = (cures.typed("nvidia-smi"),)

NO_CARD = Cause(
    "no-nvidia-gpu",
    "error",
    N_("This PC has no NVIDIA graphics card, and TensorFlow's GPU support needs one."),
    N_("You can still test and time TensorFlow on the processor."),
    N_("If you know that there is a card, check that it is seated, powered and not switched off in the BIOS."),
)
CARD_TOO_OLD = Cause(
    "gpu-too-old",
    "error",
    N_("{card} is too old for TensorFlow {tensorflow}."),
    N_("Use TensorFlow {suitable}, which supports this card."),
    _USE_CPU,
    cure=_BEST_RELEASE,
)
CARD_TOO_OLD_FOR_ALL = Cause("gpu-too-old", "error", N_("{card} is too old for any TensorFlow."), _USE_CPU)
CARD_MAYBE_TOO_OLD = Cause(
    "gpu-too-old", "warning", N_("{card} may be too old for TensorFlow {tensorflow}."), _LIVE_TEST, cure=_TEST
)
SECOND_CARD_TOO_OLD = Cause(
    "gpu-too-old",
    "info",
    N_("TensorFlow cannot use your other card, {card}."),
    N_("Nothing to do: it uses the newer card."),
)
CARD_TOO_NEW = Cause(
    "gpu-too-new",
    "error",
    N_("{card} is too new for TensorFlow {tensorflow}: it gets listed, but cannot compute."),
    N_("Use TensorFlow {suitable}."),
    cure=_BEST_RELEASE,
)
CARD_NEEDS_JIT = Cause(
    "gpu-too-new",
    "warning",
    N_("{card} is newer than TensorFlow {tensorflow}. It may work, after a long first start."),
    N_("Run the live test and let it finish: the driver translates TensorFlow's code for this card, once."),
    N_("If that fails, use a newer TensorFlow. On Windows, releases after 2.10 need WSL2."),
    cure=_TEST,
)
CARD_NEWER_THAN_CUDA = Cause(
    "gpu-too-new",
    "warning",
    N_("{card} is newer than CUDA {cuda}, so TensorFlow starts slowly and prints warnings about ptxas."),
    N_("Use TensorFlow {suitable}."),
    cure=_BEST_RELEASE,
)
CARD_TOO_OLD_IN_LOG = Cause(
    "gpu-too-old",
    "error",
    N_("The graphics card is too old for this TensorFlow."),
    N_("Use an earlier TensorFlow. The wizard's check names the one that supports your card."),
    _USE_CPU,
    cure=(cures.new_environment(),),
)
NO_CODE_FOR_CARD = Cause(
    "gpu-too-old",
    "error",
    N_("This TensorFlow has no code that the graphics card can run. The card is too old for it, or too new."),
    N_("Use another TensorFlow. The wizard's check names the one that supports your card."),
    _USE_CPU,
    cure=CARD_TOO_OLD_IN_LOG.cure,
)
CARD_TOO_NEW_IN_LOG = Cause(
    "gpu-too-new",
    "error",
    N_("The graphics card is too new for this TensorFlow."),
    _NEWER_TENSORFLOW,
    cure=_BEST_RELEASE,
)
CARD_MAYBE_TOO_NEW_IN_LOG = Cause(
    "gpu-too-new",
    "error",
    N_("The driver rejected TensorFlow's code. Most often the graphics card is too new for this TensorFlow."),
    _NEWER_TENSORFLOW,
    _UPDATE_DRIVER,
    cure=_BEST_RELEASE,
)
CARD_NEEDS_JIT_IN_LOG = Cause(
    "gpu-too-new",
    "warning",
    N_("The graphics card is newer than this TensorFlow. It may work, after a long first start."),
    *CARD_NEEDS_JIT.fixes,
    cure=_TEST,
)
CARD_NEWER_THAN_COMPILER = Cause(
    "gpu-too-new",
    "warning",
    N_("The graphics card is newer than this CUDA, so TensorFlow starts slowly and may fail."),
    _NEWER_TENSORFLOW,
    cure=_BEST_RELEASE,
)
CARD_NEWER_THAN_TABLES = Cause(
    "gpu-too-new",
    "warning",
    N_("{card} is newer than the wizard's tables, so it cannot be judged."),
    _LIVE_TEST,
    cure=_TEST,
)
CARD_UNKNOWN = Cause(
    "gpu-unknown",
    "warning",
    N_("{card} is not in the wizard's tables. It may be newer than they are."),
    N_("Look up its compute capability; with the driver installed, the wizard reads it from the card."),
    cure=(cures.typed('nvidia-smi "--query-gpu=name,compute_cap" --format=csv'),),
)
CARD_NAME_CUT_SHORT = Cause(
    "gpu-unknown",
    "warning",
    N_("The name {card} is cut short, so it could be one of several cards."),
    N_("Ask the driver for the whole name, and give that."),
    cure=(cures.typed("nvidia-smi -L"),),
)
CARD_HIDDEN = Cause(
    "gpu-hidden",
    "error",
    N_("The setting CUDA_VISIBLE_DEVICES hides the graphics card from TensorFlow."),
    N_("Remove the environment variable CUDA_VISIBLE_DEVICES, or set it to 0, and open a new terminal."),
    cure=(cures.unhide(),),
)
SAVED_CARD_GONE = Cause(
    "gpu-hidden",
    "error",
    N_("This environment is set to use one certain card, which is no longer in this PC."),
    N_("Let the wizard mend the environment: it removes that setting."),
    cure=(cures.wizard("repair"),),
)
CARD_DISABLED = Cause(
    "no-gpu-visible",
    "error",
    N_("{card} is switched off in Device Manager."),
    N_("Open Device Manager, right-click the card under Display adapters and choose Enable device."),
    cure=(cures.typed(windows="devmgmt.msc"),),
)
CARD_SWITCHED_OFF = Cause(
    "no-gpu-visible",
    "error",
    N_("This PC's NVIDIA card is switched off, or has been removed."),
    N_(
        "On a laptop, plug in the charger. Then, in its maker's app (such as Armoury Crate or Lenovo Vantage), change "
        "the GPU mode from Eco or iGPU only to Standard or Hybrid."
    ),
    N_("Plug in an external card, or check that a desktop's card is seated and powered."),
    N_("If the card is gone for good, TensorFlow still works on the processor, only more slowly."),
    cure=(cures.wizard("check"),),
)
CARD_NOT_VISIBLE = Cause(
    "no-gpu-visible",
    "error",
    N_("The NVIDIA driver is installed, but it offers no card to compute on."),
    _UPDATE_DRIVER,
    N_("On a laptop, plug in the charger and turn off any mode that disables the NVIDIA card."),
    cure=_DRIVER,
)
CUDA_WILL_NOT_START = Cause(
    "no-gpu-visible",
    "error",
    N_("CUDA could not start. Most often the PC has been asleep, or the driver was updated."),
    _RESTART,
    N_("On Linux, this is quicker: close what uses the card, then run sudo rmmod nvidia_uvm; sudo modprobe nvidia_uvm"),
    N_("If it fails straight after a restart on Linux, install the package nvidia-modprobe."),
    _UPDATE_DRIVER,
    PASS_CARD_TO_CONTAINER,
)
CUDA_WILL_NOT_START_ON_WINDOWS = Cause("no-gpu-visible", "error", CUDA_WILL_NOT_START.title, _RESTART, _UPDATE_DRIVER)
GPU_NOT_LISTED = Cause(
    "no-gpu-visible",
    "error",
    N_("TensorFlow does not list the graphics card."),
    N_("Restart the PC and test again. If nothing changes, send the log to whoever supports you."),
    cure=_TEST,
)
NO_CARD_OFFERED = Cause(
    "no-gpu-visible",
    "error",
    N_("CUDA finds no graphics card to compute on."),
    *CARD_NOT_VISIBLE.fixes,
    CHECK_THIS_PC,
    cure=_DRIVER,
)
NO_CARD_IN_LOG = Cause(
    "no-gpu-visible",
    "error",
    GPU_NOT_LISTED.title,
    CHECK_THIS_PC,
    N_("On Windows, the usual reason is a TensorFlow newer than 2.10."),
    cure=(cures.wizard("check"),),
)
MEMORY_BUSY = Cause(
    "gpu-memory",
    "warning",
    N_("Other programs are holding most of the card's memory."),
    N_("Close them before you train. An open notebook keeps its memory until its kernel is shut down."),
    N_("Turn on memory growth, so that each TensorFlow takes only what it needs."),
    cure=_LIST_PROGRAMS,
)
MEMORY_NEEDS_GROWTH = Cause(
    "gpu-memory",
    "warning",
    N_("The card works, but only with memory growth turned on."),
    N_(
        "Turn on memory growth: set TF_FORCE_GPU_ALLOW_GROWTH=true, or put the first snippet at the top of your "
        "program. Without it TensorFlow leaves no memory for cuDNN."
    ),
    N_("Close other programs that use the card, such as open notebooks and games."),
    cure=_GROWTH,
)
MEMORY_EXHAUSTED = Cause(
    "gpu-memory",
    "error",
    N_("The card has too little free memory."),
    N_("Close other programs that use the card, such as open notebooks and games, and try again."),
    N_("Turn on memory growth, so that each TensorFlow takes only what it needs."),
    cure=_LIST_PROGRAMS,
)
MEMORY_LIKELY = Cause(
    "gpu-memory",
    "error",
    N_("NVIDIA's libraries could not start. Most often the card has too little free memory."),
    *MEMORY_NEEDS_GROWTH.fixes,
    N_("If that does not help, the version of cuDNN or of the driver may be wrong."),
    cure=_GROWTH,
)
WRONG_RESULT = Cause(
    "gpu-wrong-result",
    "error",
    N_("The card computed, but its results differ from the processor's."),
    N_("Try other versions of TensorFlow and its libraries: the wizard offers the next ones."),
    N_("Undo any overclocking."),
    cure=(cures.wizard("next-try"),),
)
COMPUTE_FAILED = Cause(
    "gpu-compute-failed",
    "error",
    N_("TensorFlow lists the card but cannot compute on it, and the log does not say why."),
    N_("Try other versions of TensorFlow and its libraries: the wizard offers the next ones."),
    N_("If that does not help, send the log to whoever supports you."),
    cure=(cures.wizard("next-try"),),
)

DRIVER_MISSING = Cause(
    "driver-missing",
    "error",
    N_("The NVIDIA driver is not installed."),
    N_("Install the driver for your card from nvidia.com/drivers, then restart the PC."),
    cure=_DRIVER,
)
DRIVER_MISSING_UBUNTU = Cause(
    "driver-missing",
    "error",
    N_("The NVIDIA driver is not installed."),
    N_("Install the driver that Ubuntu recommends (sudo ubuntu-drivers install), then restart the PC."),
    cure=_DRIVER,
)
DRIVER_MISSING_WSL = Cause(
    "driver-missing",
    "error",
    N_("WSL sees no NVIDIA driver."),
    N_("Install the NVIDIA driver in Windows, never inside WSL. The distribution must be WSL version 2."),
    cure=_DRIVER,
)
ON_WSL_1 = Cause(
    "driver-missing",
    "error",
    N_("{name} runs on WSL 1, which cannot reach a card."),
    N_("Back up your files in it. Then run this in a terminal of Windows itself: wsl --set-version {name} 2"),
)
LINUX_DRIVER_IN_WSL = Cause(
    "wsl-linux-driver",
    "warning",
    N_("A Linux NVIDIA driver is installed inside WSL, where it can hide the Windows one."),
    N_("Remove it in WSL with: sudo apt purge 'nvidia-driver-*' 'libnvidia-compute-*' 'cuda-drivers*'"),
    cure=(cures.typed(linux="sudo apt purge 'nvidia-driver-*' 'libnvidia-compute-*' 'cuda-drivers*'"),),
)
DRIVER_NOT_LOADED = Cause(
    "driver-missing",
    "error",
    N_("The NVIDIA driver is installed but not running."),
    N_("Restart the PC. With Secure Boot on Linux, choose Enroll MOK if a blue screen asks."),
    _UPDATE_DRIVER,
)
DRIVER_SILENT = Cause(
    "driver-missing",
    "error",
    N_("The NVIDIA driver is not installed, or is not running."),
    DRIVER_NOT_LOADED.fixes[0],
    *DRIVER_MISSING.fixes,
)
DRIVER_MISMATCH = Cause(
    "driver-mismatch",
    "error",
    N_("The running NVIDIA driver and its files are of different versions."),
    N_("Restart the PC: this is usual after an update."),
    N_("If it stays, install the driver again."),
)
DRIVER_HIDDEN = Cause(
    "driver-hidden",
    "error",
    N_("The NVIDIA driver works, but programs load the wrong copy of its library."),
    N_("Take the folder {folder} out of LD_LIBRARY_PATH. The driver itself needs no change."),
    N_("To make that last, delete the line that adds the folder in ~/.bashrc, ~/.profile or your Dockerfile."),
    cure=(cures.variable("LD_LIBRARY_PATH", "{value}"),),
)
DRIVER_HIDDEN_BY_SYSTEM = Cause(
    "driver-hidden",
    "error",
    DRIVER_HIDDEN.title,
    N_("Have the driver's own library loaded first. The driver itself needs no change."),
    N_(
        "To make that last, delete the wrong copy if you put it there. If its folder is named stubs or compat, take "
        "that folder out of the files in /etc/ld.so.conf.d. Then run sudo ldconfig."
    ),
    cure=(cures.variable("LD_PRELOAD", "{value}"),),
)
DRIVER_INCOMPLETE = Cause(
    "driver-mismatch",
    "error",
    N_("A part of the NVIDIA driver (NVML) does not work, and TensorFlow {tensorflow} lists no card without it."),
    N_("Install the driver again, then restart the PC."),
    cure=_DRIVER,
)
DRIVER_TOO_OLD = Cause(
    "driver-too-old",
    "error",
    N_("NVIDIA driver {driver} is too old for CUDA {cuda}."),
    N_("Update the driver to {needed} or later. A newer driver also runs every older CUDA."),
    cure=_DRIVER,
)
DRIVER_TOO_OLD_IN_LOG = Cause(
    "driver-too-old", "error", N_("The NVIDIA driver is too old for this CUDA."), _UPDATE_DRIVER, cure=_DRIVER
)
DRIVER_MAYBE_TOO_OLD = Cause(
    "driver-too-old",
    "error",
    N_("cuDNN could not start. The NVIDIA driver may be too old for it."),
    _UPDATE_DRIVER,
    cure=_DRIVER,
)
DRIVER_BEHIND_IN_LOG = Cause(
    "driver-too-old",
    "warning",
    N_("The NVIDIA driver is older than this CUDA, so TensorFlow starts more slowly."),
    _UPDATE_DRIVER,
    cure=_DRIVER,
)
DRIVER_BEHIND = Cause(
    "driver-too-old",
    "warning",
    N_("NVIDIA driver {driver} is older than CUDA {cuda}. Most things work, but some code may fail to compile."),
    N_("If you see errors about PTX, update the driver to {needed} or later."),
    cure=_DRIVER,
)
DRIVER_TOO_OLD_FOR_WSL = Cause(
    "driver-too-old",
    "error",
    N_("NVIDIA driver {driver} is too old to reach the card from WSL."),
    N_("Update the driver in Windows to {needed} or later."),
    cure=_DRIVER,
)
