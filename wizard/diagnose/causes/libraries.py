"""CUDA and cuDNN."""

from wizard.diagnose import cures
from wizard.diagnose.causes.hardware import CHECK_THIS_PC
from wizard.diagnose.findings import Cause
from wizard.i18n import N_

OTHER_TENSORFLOW = N_("Or keep the libraries and install TensorFlow {tensorflow}, which was built for them.")
_NEW_TERMINAL = N_("Add the folder {folder} to PATH, then open a new terminal.")
_REGISTER = N_("Register the folder {folder} with ldconfig, or add it to LD_LIBRARY_PATH.")
_STORE = N_("Install Python from python.org and make your environment with that one.")
_AND_CUDA = N_('Let pip add NVIDIA\'s libraries: pip install "tensorflow[and-cuda]=={install}"')
_ALREADY_INSTALLED = N_(
    "If it is installed, add its folder to PATH (on Linux, LD_LIBRARY_PATH) and open a new terminal."
)
_NAME_THEM = N_("Let the wizard check this Python: it names the CUDA and cuDNN that your TensorFlow needs.")
_LIBRARIES = (cures.libraries(),)
_INTO_SIGHT = (cures.into_sight(),)
_NO_CARD = N_("On a PC with no NVIDIA card, ignore this: TensorFlow uses the processor.")
_PIP_LIBRARIES = N_('On Linux and in WSL2, pip can add NVIDIA\'s libraries: pip install "tensorflow[and-cuda]"')

CUDA_MISSING = Cause(
    "cuda-missing",
    "error",
    N_("CUDA, NVIDIA's computing library, is not installed. TensorFlow {tensorflow} needs version {needed}."),
    N_("Install CUDA {needed}. The newest CUDA will not do."),
    cure=_LIBRARIES,
)
CUDA_MISSING_PIP = Cause("cuda-missing", "error", CUDA_MISSING.title, _AND_CUDA, cure=_LIBRARIES)
CUDA_ABSENT = Cause(
    "cuda-missing",
    "error",
    N_("CUDA, NVIDIA's computing library, was not found."),
    _NAME_THEM,
    _ALREADY_INSTALLED,
    _NO_CARD,
    cure=_LIBRARIES,
)
CUDA_NOT_FOUND = Cause(
    "cuda-missing",
    "error",
    N_("TensorFlow needs CUDA {needed}, NVIDIA's computing library, and cannot find it."),
    *CUDA_MISSING.fixes,
    _ALREADY_INSTALLED,
    _NO_CARD,
    cure=(cures.libraries("{needed}"),),
)
SOME_LIBRARY_ABSENT = Cause(
    "cuda-missing",
    "error",
    N_("TensorFlow cannot find a part of CUDA or cuDNN, and does not say which."),
    CHECK_THIS_PC,
    _PIP_LIBRARIES,
    cure=_LIBRARIES,
)
CUDA_MIXED = Cause(
    "cuda-version",
    "error",
    N_("Files from different versions of CUDA were loaded together."),
    N_("Keep only one CUDA on PATH or LD_LIBRARY_PATH."),
    cure=_LIBRARIES,
)
CUDA_INCOMPLETE = Cause(
    "cuda-missing",
    "error",
    N_("A part of CUDA {needed} is missing."),
    N_("Install CUDA {needed} again, with all of its libraries."),
    cure=_LIBRARIES,
)
CUDA_INCOMPLETE_PIP = Cause("cuda-missing", "error", CUDA_INCOMPLETE.title, _AND_CUDA, cure=_LIBRARIES)
CUDA_VERSION = Cause(
    "cuda-version",
    "error",
    N_("TensorFlow {tensorflow} needs CUDA {needed}, but this PC has {found}."),
    N_("Install CUDA {needed}. It can stay beside the one that you have."),
    cure=_LIBRARIES,
)
CUDA_VERSION_PIP = Cause("cuda-version", "error", CUDA_VERSION.title, _AND_CUDA, cure=_LIBRARIES)
CUDA_TOO_NEW_FOR_CARD = Cause(
    "cuda-version",
    "error",
    N_("CUDA {found} no longer supports {card}."),
    N_("Use a TensorFlow that was built for a CUDA before {found}."),
    cure=(cures.new_environment(),),
)
_CUDA_OFF_PATH = N_("The right CUDA is on this PC, but TensorFlow does not look in its folder.")
CUDA_OFF_PATH = Cause("cuda-off-path", "error", _CUDA_OFF_PATH, _NEW_TERMINAL, cure=_INTO_SIGHT)
CUDA_OFF_PATH_LINUX = Cause("cuda-off-path", "error", _CUDA_OFF_PATH, _REGISTER, cure=_INTO_SIGHT)
_OWN_LIBRARIES_UNFOUND = N_(
    "NVIDIA's libraries are in this environment, but TensorFlow does not look in their folders."
)
_LEAD_TO_THEM = N_("Add all of these folders to PATH (on Linux, LD_LIBRARY_PATH): {folder}")
CUDA_WHEELS_UNFOUND = Cause("cuda-off-path", "error", _OWN_LIBRARIES_UNFOUND, _LEAD_TO_THEM, cure=_INTO_SIGHT)
CUDA_OFF_PATH_STORE = Cause(
    "cuda-off-path",
    "error",
    N_("Python from the Microsoft Store ignores PATH, so it cannot find CUDA."),
    _STORE,
    cure=(cures.new_environment(),),
)
CUDA_NEEDS_LINK = Cause(
    "cuda-off-path",
    "error",
    N_("TensorFlow {tensorflow} forgets to look in one of its own CUDA folders."),
    N_("Add one link, so that it finds cuSOLVER."),
    N_("Or install a later TensorFlow, which has this mended."),
    cure=_INTO_SIGHT,
)
_BAD_FILE = N_("{path} is damaged or 32-bit, so TensorFlow cannot load it.")
CUDA_BAD_FILE = Cause(
    "cuda-missing", "error", _BAD_FILE, N_("Rename that file and install CUDA {needed} again."), cure=_LIBRARIES
)
_HIDING = N_("A damaged file, {path}, is found first and hides the good copy.")
_RENAME = N_("Rename or remove that file.")
CUDA_HIDDEN = Cause("cuda-off-path", "error", _HIDING, _RENAME, cure=(cures.rename("{path}"), cures.wizard("repair")))

CUDNN_MISSING = Cause(
    "cudnn-missing",
    "error",
    N_("cuDNN, NVIDIA's neural network library, is not installed. TensorFlow {tensorflow} needs version {needed}."),
    N_("Install cuDNN {install_cudnn} for CUDA {cuda}. It is a download of its own, and the newest will not do."),
    cure=_LIBRARIES,
)
CUDNN_MISSING_PIP = Cause("cudnn-missing", "error", CUDNN_MISSING.title, _AND_CUDA, cure=_LIBRARIES)
CUDNN_ABSENT = Cause(
    "cudnn-missing",
    "error",
    N_("cuDNN, NVIDIA's neural network library, or a part of it, was not found."),
    _NAME_THEM,
    cure=_LIBRARIES,
)
CUDNN_NOT_FOUND = Cause(
    "cudnn-missing",
    "error",
    N_("TensorFlow needs cuDNN {needed}, NVIDIA's neural network library, and cannot find it."),
    N_("Install cuDNN {needed}. It is a download of its own, and the newest may not do."),
    _ALREADY_INSTALLED,
    cure=(cures.libraries(cudnn="{needed}"),),
)
CUDNN_MIXED = Cause(
    "cudnn-version",
    "error",
    N_("The cuDNN files that were loaded do not fit each other or this TensorFlow."),
    N_("Remove every other copy of cuDNN."),
    *CUDNN_ABSENT.fixes,
    cure=_LIBRARIES,
)
DNN_WILL_NOT_START = Cause(
    "cudnn-version",
    "error",
    N_("cuDNN could not start. Most often its version does not fit this TensorFlow."),
    *CUDNN_ABSENT.fixes,
    cure=_LIBRARIES,
)
DRIVER_LINK_MISSING = Cause(
    "cuda-missing",
    "error",
    N_("This cuDNN looks for the driver's file under the name libcuda.so, and does not find it."),
    N_("In WSL2, add the folder that holds it to LD_LIBRARY_PATH."),
    N_("Elsewhere, make a link named libcuda.so to libcuda.so.1, in a folder that is on LD_LIBRARY_PATH."),
    N_("Or use a new environment, which the wizard can set up."),
    cure=(cures.typed(linux='export LD_LIBRARY_PATH="/usr/lib/wsl/lib:$LD_LIBRARY_PATH"'),),
)
CUDNN_INCOMPLETE = Cause(
    "cudnn-missing",
    "error",
    N_("A part of cuDNN is missing. The card gets listed, but the first convolution fails."),
    N_("Install cuDNN {install_cudnn} for CUDA {cuda} again, with all of its files."),
    cure=_LIBRARIES,
)
CUDNN_VERSION = Cause(
    "cudnn-version",
    "error",
    N_("TensorFlow {tensorflow} needs cuDNN {needed}, not {found}."),
    N_("Replace it with cuDNN {install_cudnn} for CUDA {cuda}."),
    cure=_LIBRARIES,
)
CUDNN_VERSION_PIP = Cause("cudnn-version", "error", CUDNN_VERSION.title, _AND_CUDA, cure=_LIBRARIES)
CUDNN_VERSION_IN_LOG = Cause(
    "cudnn-version",
    "error",
    N_("TensorFlow was built for cuDNN {needed}, but loaded {found}."),
    N_("Replace it with cuDNN {needed}."),
    cure=(cures.libraries(cudnn="{needed}"),),
)
CUDNN_FOR_OTHER_CUDA = Cause(
    "cudnn-version",
    "error",
    N_("This cuDNN was made for another CUDA version."),
    N_("Replace it with cuDNN {install_cudnn} for CUDA {cuda}."),
    cure=_LIBRARIES,
)
CUDNN_FOR_OTHER_CUDA_PIP = Cause("cudnn-version", "error", CUDNN_FOR_OTHER_CUDA.title, _AND_CUDA, cure=_LIBRARIES)
CUDNN_FOR_OTHER_CUDA_IN_LOG = Cause(
    "cudnn-version", "error", CUDNN_FOR_OTHER_CUDA.title, N_("Replace it with the cuDNN for CUDA 11."), cure=_LIBRARIES
)
CUDNN_DROPPED_CARD = Cause(
    "cudnn-version",
    "error",
    N_("cuDNN {found} no longer supports {card}."),
    N_("Install cuDNN {last}, which does."),
    cure=_LIBRARIES,
)
CUDNN_MAYBE_DROPPED_CARD = Cause(
    "cudnn-version",
    "error",
    N_(
        "cuDNN failed on this card. "
        "Most often the card is a GTX 10 series, Volta or older one, which this cuDNN no longer supports."
    ),
    *CUDNN_DROPPED_CARD.fixes,
    cure=(cures.libraries(cudnn="{last}"),),
)
_CUDNN_OFF_PATH = N_("The right cuDNN is on this PC, but TensorFlow does not look in its folder.")
CUDNN_OFF_PATH = Cause("cudnn-off-path", "error", _CUDNN_OFF_PATH, _NEW_TERMINAL, cure=_INTO_SIGHT)
CUDNN_OFF_PATH_LINUX = Cause("cudnn-off-path", "error", _CUDNN_OFF_PATH, _REGISTER, cure=_INTO_SIGHT)
CUDNN_WHEEL_UNFOUND = Cause("cudnn-off-path", "error", _CUDNN_OFF_PATH, _LEAD_TO_THEM, cure=_INTO_SIGHT)
CUDNN_OFF_PATH_STORE = Cause(
    "cudnn-off-path",
    "error",
    N_("Python from the Microsoft Store ignores PATH, so it cannot find cuDNN."),
    _STORE,
    cure=(cures.new_environment(),),
)
CUDNN_BAD_FILE = Cause(
    "cudnn-missing",
    "error",
    _BAD_FILE,
    N_("Rename that file and install cuDNN {install_cudnn} for CUDA {cuda}."),
    cure=_LIBRARIES,
)
CUDNN_HIDDEN = Cause("cudnn-off-path", "error", _HIDING, _RENAME, cure=(cures.rename("{path}"), cures.wizard("repair")))
CUDNN_SHADOWED = Cause(
    "cudnn-version",
    "error",
    N_("The right cuDNN is on this PC, but TensorFlow would find cuDNN {found} first."),
    N_("Rename or remove {path}, and make sure that {folder} is searched."),
    cure=_LIBRARIES,
)
ZLIB_MISSING = Cause(
    "zlib-missing",
    "error",
    N_("This cuDNN needs the file zlibwapi.dll, which does not come with it."),
    N_("Replace it with cuDNN 8.1 or 8.9.7, which do not need that file."),
    cure=_LIBRARIES,
)
ZLIB_MAYBE_MISSING = Cause(
    "zlib-missing",
    "warning",
    N_("cuDNN {found} needs the file zlibwapi.dll, which does not come with it. Without it, convolutions fail."),
    *ZLIB_MISSING.fixes,
    N_("If that file is on your PATH already, there is nothing to do."),
    cure=_LIBRARIES,
)
LIBDEVICE_MISSING = Cause(
    "ptxas-missing",
    "warning",
    N_("TensorFlow cannot find CUDA's compiler files (ptxas and libdevice). Some operations will fail."),
    N_("Install the CUDA compiler and set XLA_FLAGS=--xla_gpu_cuda_data_dir= to the folder that holds nvvm."),
    cure=(cures.compiler(),),
)
PTXAS_REFUSED = Cause(
    "ptxas-missing",
    "error",
    N_("TensorFlow has found a version of CUDA's compiler (ptxas) that it cannot use."),
    N_("Put the ptxas of the CUDA that TensorFlow was built for first on PATH."),
    cure=(cures.compiler(ahead_of_path=True),),
)
CUPTI_MISSING = Cause(
    "cupti-missing",
    "info",
    N_("The profiler's library (CUPTI) would not be found."),
    N_("Nothing to do, unless you want to profile with TensorBoard."),
)
NEEDS_ACTIVATION = Cause(
    "needs-activation",
    "warning",
    N_("The card is found only while this conda environment is activated."),
    N_("Run conda activate first, and start your editor or Jupyter from that same terminal."),
)
STALE_TERMINAL = Cause(
    "stale-terminal",
    "warning",
    N_("PATH has changed since this terminal or the wizard was opened."),
    N_("Close your terminals, editors and Jupyter, and open them again."),
)
OTHER_LIBRARIES = Cause(
    "untested-build",
    "info",
    N_("This is not exactly the combination that TensorFlow tested, but it will load."),
    N_("Nothing to do. The live test shows whether it works."),
)
OLDER_CUDA = Cause(
    "untested-build",
    "warning",
    N_("CUDA {found} will load, but is older than the {needed} that TensorFlow {tensorflow} was built with."),
    N_("Run the live test. If it fails, install CUDA {needed}."),
    cure=(cures.wizard("verify"),),
)
