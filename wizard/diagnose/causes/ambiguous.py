"""Messages that have several causes. The fixes of each stand in the order in which they are worth trying."""

from wizard.diagnose import cures
from wizard.diagnose.causes import hardware, libraries, system
from wizard.diagnose.causes.computing import XLA_OFF_SNIPPET
from wizard.diagnose.findings import Cause
from wizard.i18n import N_

_UPDATE_DRIVER, _LAPTOP = hardware.CARD_NOT_VISIBLE.fixes
_CLOSE_OTHERS, _GROWTH = hardware.MEMORY_EXHAUSTED.fixes
_CONTAINER = hardware.PASS_CARD_TO_CONTAINER
_RESTART = hardware.CUDA_WILL_NOT_START.fixes[0]
_DRIVER_FIRST = N_("If nvidia-smi fails too, install the NVIDIA driver first.")

NO_DEVICE = Cause(
    "no-gpu-visible",
    "error",
    hardware.NO_CARD_OFFERED.title,
    N_("Look for CUDA_VISIBLE_DEVICES in your program and your terminal, and remove it. With one card, only 0 works."),
    _RESTART,
    _CONTAINER,
    _UPDATE_DRIVER,
    _LAPTOP,
    cure=(cures.unhide(),),
)
CUDA_AFTER_FORK = Cause(
    "no-gpu-visible",
    "error",
    N_("CUDA could not start in this process. Most often it was forked from one that had used the card."),
    N_('Call multiprocessing.set_start_method("spawn") first, or import TensorFlow only inside the workers.'),
    _RESTART,
    _UPDATE_DRIVER,
)
NO_DRIVER_LIBRARY = Cause(
    "driver-missing",
    "error",
    N_("The NVIDIA driver is not installed, or this program cannot reach it."),
    *hardware.DRIVER_MISSING.fixes,
    _CONTAINER,
    libraries.CUDA_ABSENT.fixes[-1],
    cure=(cures.driver(),),
)
STUB_DRIVER = Cause(
    "driver-missing",
    "error",
    N_("The program loaded CUDA's stub, an empty stand-in for the NVIDIA driver."),
    N_("Run nvidia-smi. If it shows your card, take the folder named stubs out of LD_LIBRARY_PATH."),
    _CONTAINER,
    _DRIVER_FIRST,
    cure=(cures.typed("nvidia-smi"), cures.wizard("check")),
)
DRIVER_FILES_DIFFER = Cause(
    "driver-mismatch",
    "error",
    hardware.DRIVER_MISMATCH.title,
    hardware.DRIVER_MISMATCH.fixes[0],
    N_("If nvidia-smi works, the driver is fine. Take the folder named compat out of LD_LIBRARY_PATH."),
    hardware.DRIVER_MISMATCH.fixes[1],
)
BAD_CARD_LIST = Cause(
    "gpu-hidden",
    "error",
    N_("CUDA refuses the list of cards in CUDA_VISIBLE_DEVICES. Most often it names a card twice."),
    NO_DEVICE.fixes[0],
    _RESTART,
    cure=(cures.unhide(),),
)
NO_DRIVER_IN_CONTAINER = Cause(
    "driver-missing", "error", NO_DRIVER_LIBRARY.title, _CONTAINER, *hardware.DRIVER_MISSING.fixes
)
CONTAINER_NEWER_THAN_DRIVER = Cause(
    "driver-mismatch",
    "error",
    N_("The container's CUDA is newer than the PC's driver, and its own copy of the driver does not serve this card."),
    N_("Update the NVIDIA driver on the PC itself, not in the container. Then restart the PC."),
    N_("Or use an image whose CUDA is no newer than the version that nvidia-smi shows on the PC."),
)
DOCKER_WITHOUT_TOOLKIT = Cause(
    "no-gpu-visible",
    "error",
    N_("Docker cannot pass the graphics card to a container."),
    N_("Install the NVIDIA Container Toolkit, then restart Docker."),
    _UPDATE_DRIVER,
    cure=(cures.typed(linux="sudo nvidia-ctk runtime configure --runtime=docker && sudo systemctl restart docker"),),
)
CONTAINER_LACKS_DRIVER_PART = Cause(
    "no-gpu-visible",
    "error",
    N_("CUDA misses a part of the driver. Most often Docker is too old to pass that part to a container."),
    N_("Update Docker Desktop, or the NVIDIA Container Toolkit if you use Docker without it."),
    _UPDATE_DRIVER,
)
WSL_DRIVER_CRASHES = Cause(
    "driver-mismatch",
    "error",
    N_("The NVIDIA driver crashed inside WSL as CUDA started. Some versions of the driver do this."),
    N_("In Windows, install another version of the driver: the newest, or the one that you had before."),
    N_("Then run wsl --update and wsl --shutdown in Windows."),
    cure=(cures.driver(),),
)
WSL_BLOCKED = Cause(
    "no-gpu-visible",
    "error",
    N_("Windows does not let WSL use the card. Most often the driver or WSL is out of date."),
    N_("In Windows, install the newest NVIDIA driver, and then run these commands. Install no driver inside WSL."),
    cure=(cures.command("wsl.exe", "--update"), cures.command("wsl.exe", "--shutdown")),
)
NO_CUDA_RUNTIME = Cause(
    "cuda-missing",
    "error",
    libraries.CUDA_ABSENT.title,
    libraries.CUDA_ABSENT.fixes[0],
    N_('Despite its words, the message is about CUDA\'s libraries. From 2.15, "tensorflow[and-cuda]" brings them.'),
    libraries.CUDA_ABSENT.fixes[1],
    _DRIVER_FIRST,
    _CONTAINER,
    libraries.CUDA_ABSENT.fixes[-1],
    cure=libraries.CUDA_ABSENT.cure,
)
BATCH_TOO_LARGE = Cause(
    "gpu-memory",
    "error",
    N_("The card ran out of memory. Most often the batch is too large."),
    N_("Halve the batch size until it fits."),
    _CLOSE_OTHERS,
    N_("If a batch of 1 is too much, use smaller inputs, a smaller model or mixed precision."),
    N_("If you build models in a loop, call keras.backend.clear_session() between them."),
    _GROWTH,
)
MODEL_TOO_LARGE = Cause(
    "gpu-memory",
    "error",
    N_("The card ran out of memory while the model was being built, so a smaller batch will not help."),
    N_(
        "Close other programs that use the card, and restart any notebook. If it still fails, make the model smaller: "
        "use smaller images, or GlobalAveragePooling2D in place of Flatten."
    ),
)
DATA_TOO_LARGE = Cause(
    "gpu-memory",
    "error",
    N_("The card ran out of memory while data was copied to it. Most often that is the whole data set at once."),
    N_("Feed the data in batches from a generator or a keras.utils.Sequence, not as one array."),
    BATCH_TOO_LARGE.fixes[0],
    _CLOSE_OTHERS,
)
NO_ROOM_FOR_LIBRARIES = Cause(
    "gpu-memory",
    "error",
    hardware.MEMORY_EXHAUSTED.title,
    *hardware.MEMORY_NEEDS_GROWTH.fixes,
    BATCH_TOO_LARGE.fixes[0],
    cure=hardware.MEMORY_NEEDS_GROWTH.cure,
)
KILLED = Cause(
    "ram-exhausted",
    "error",
    N_("Something killed the program. Most often that is the system, when main memory (RAM) runs out."),
    *system.RAM_EXHAUSTED.fixes,
    N_("In WSL2, Docker or on a cluster, raise the memory limit. For WSL2 it is memory= in the file .wslconfig."),
)
COMPILER_STOPS_AT_CARD = Cause(
    "gpu-too-new",
    "error",
    N_("The graphics card is too new for XLA, the compiler in this TensorFlow."),
    N_("Turn off XLA for your model: pass jit_compile=False to model.compile."),
    *hardware.CARD_TOO_NEW_IN_LOG.fixes,
    snippets=(XLA_OFF_SNIPPET,),
)
CUBLAS_PREDATES_CARD = Cause(
    "gpu-too-new",
    "error",
    N_("cuBLAS could not run on the card. Most often the card is too new for this TensorFlow's CUDA."),
    *hardware.CARD_TOO_NEW_IN_LOG.fixes,
    _CLOSE_OTHERS,
    _GROWTH,
    cure=hardware.CARD_TOO_NEW_IN_LOG.cure,
)
CUFFT_PREDATES_CARD = Cause(
    "gpu-too-new",
    "error",
    N_("cuFFT could not run on the card. Most often the card is too new for this TensorFlow's CUDA."),
    *CUBLAS_PREDATES_CARD.fixes,
    cure=CUBLAS_PREDATES_CARD.cure,
)
FAILED_AT_WORK = Cause(
    "gpu-compute-failed",
    "error",
    N_("The card failed in the middle of its work. This message has several causes."),
    N_("Use the CUDA and cuDNN that this TensorFlow was tested with."),
    _UPDATE_DRIVER,
    BATCH_TOO_LARGE.fixes[0],
    N_("Try a newer TensorFlow: some releases have such a fault in one operation."),
    N_("If it happens at random, undo any overclocking, and check the card's cooling and power."),
    N_("Run the program on the processor: there, an index or label that is out of range gives a plain error."),
    cure=(cures.libraries(),),
)
NO_SESSION = Cause(
    "no-gpu-visible",
    "error",
    N_("TensorFlow could not open the card. Most often its memory is full, or the driver is too old."),
    N_("Run nvidia-smi. If other programs fill the card's memory, close them. If none does, update the driver."),
    NO_DEVICE.fixes[0],
    cure=hardware.MEMORY_EXHAUSTED.cure,
)
