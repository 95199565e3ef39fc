"""Errors that come from the program or its packages and not from the set-up, with the advice for each."""

from wizard.explain.inputs import OF_A_BAD_FILE, OF_DATA, OF_THE_INPUT
from wizard.explain.rules.installing import OFFLINE
from wizard.explain.rules.memory import PINNED_MEMORY
from wizard.i18n import N_

_ERROR_NAMES = """
    Value Type Key Index Name Attribute Syntax Indentation Assertion ZeroDivision FileNotFound FileExists Permission
    NotImplemented UnicodeDecode UnicodeEncode UnboundLocal Recursion Overflow Memory ModuleNotFound InvalidArgument
    OutOfRange DataLoss OperatorNotAllowedInGraph IsADirectory JSONDecode Database
"""
PYTHON_ERRORS = tuple(f"{name}Error{{:| Traceback}}" for name in _ERROR_NAMES.split())
_MISSING_FROM_OTHER_PACKAGE = "ImportError: cannot import name '{name}' from '{!tensorflow|keras|tf_|google|numpy}"
MISSING_MODULE = "No module named '{name}'"
MISSING_PROGRAM = "python{3|.exe|}: No module named {!pip|ensurepip|tensorflow}"
"""What `python -m NAME` prints."""
_NO_GRAPHVIZ = (
    "pydot failed to call GraphViz",
    "Error: {('|}{Failed to import pydot|You must install pydot|You must install graphviz}",
)
_YAHOO_CHANGED = (
    "module 'yfinance' has no attribute 'pdr_override'",
    "pandas_datareader{/|}yahoo……………TypeError: string indices must be integers",
)
_CV2_FROM_CV2 = ("cannot import name 'cv2' from 'cv2'", "start with a parent module name. Parent name: cv2.cv2")
_HOSTED_MODULE = ("No module named '{google.colab|kaggle_secrets|kaggle_datasets}'",)
_HOSTED_PATH = (
    "{No such file or directory|cannot find the path specified}: '/{content|kaggle/input|kaggle/working}/",
    "{Could not find directory|No file or directory found at|NotFoundError:} /{content|kaggle/input|kaggle/working}/",
)
_NOTEBOOK_LINE = (
    "NameError: name 'get_ipython' is not defined",
    "line {number} {%|!}{pip|wget|unzip|git|mkdir|kaggle|matplotlib|load_ext|tensorflow_version}…SyntaxError:",
)
_TYPED_INTO_PYTHON = (
    "line {number} {pip install|pip3 install|python -m pip|conda install|conda activate|conda create}…SyntaxError:",
    "'<{stdin|python-input}…line {number} python{3|} {name}.py…SyntaxError:",
)
_NOT_UTF_8 = ("Unicode{De|En}codeError: '{gbk|cp932|cp949|cp950|charmap}' codec can't",)
_ONLY_IN_LINUX = ("No module named '{fcntl|pwd|grp|termios}'", "module 'os' has no attribute '{fork|setsid|mkfifo}'")
_ONLY_IN_WINDOWS = ("No module named '{winsound|winreg}'",)
_NO_MAIN_GUARD = ("before the current process has finished its bootstrapping phase",)
_NOT_IN_WINDOWS = (
    "'{wget|unzip}' {is not recognized as|は、内部コマンド|不是内部或外部命令}",
    "'{wget|unzip}'은(는) 내부 또는 외부 명령",
)
_NOT_IN_UBUNTU = ("{wget|unzip}: {command not found|not found}", "Command '{wget|unzip}' not found")
_NO_DOWNLOADER = (
    "{kaggle|gdown}: {command not found|not found}",
    "'{kaggle|gdown}' is not recognized as",
    "No such file or directory: '{kaggle|gdown}'",
)
_NO_DISPLAY = (
    "could not connect to display",
    "cannot connect to X server",
    "no display name and no $DISPLAY environment variable",
    "pygame.error: No available video device",
    "NoSuchDisplayException: Cannot connect to",
)
_TK_IN_ANOTHER_THREAD = ("Tcl_AsyncDelete: async handler deleted by the wrong", "main thread is not in main loop")
_NO_OUTPUT_FOLDER = (
    "create file (unable to open file: name = '…', errno = 2,",
    "Cannot save file into a non-existent directory",
    "Parent directory of … doesn't exist, can't save",
)
_NO_SECOND_CARD = (
    "explicitly assigned to …device:GPU:{1|2|3|4|5|6|7} but available devices are",
    "Could not satisfy device specification '…device:GPU:{1|2|3|4|5|6|7}'. enable_soft_placement",
    "list_physical_devices('GPU')[{1|2|3}]…IndexError: list index out",
    "set_{memory_growth|visible_devices}({name}[{1|2|3}]…IndexError: list index out",
)
OF_THE_PROGRAM = N_("It comes from the program, its data or another package. Start with the marked line.")
OTHER_ERRORS: dict[str, tuple[str, ...]] = {
    N_("The download failed. Check the internet connection and any proxy, then try again."): OFFLINE,
    N_("The disk is full. Make room on it, and try again."): ("No space left on device",),
    N_("The PC's main memory ran out, not the card's. Use a smaller batch, and do not load all the data at once."): (
        "by allocator {cpu|mklcpu|gpu_host|cuda_host}",
        *PINNED_MEMORY,
        "std::bad_alloc",
    ),
    N_(
        "The marked line mixes tabs and spaces, which only Python 2 allowed. If you wrote it, use spaces only.\n"
        "To run someone else's project as it is, run this in its folder: tf-gpu-wizard setup --project ."
    ): ("TabError:",),
    N_("Only your editor says this: it cannot follow how TensorFlow loads Keras. Run the program anyway."): (
        "Import 'tensorflow.keras{module}' could not be resolved",
        "Cannot find reference 'keras' in",
    ),
    N_(
        "That file is part of a package, and cannot be run by itself. "
        "Go to the folder above the package and run it as a module, without .py: python -m FOLDER.FILE"
    ): ("Error: attempted relative import {with no known parent package|in non-package}",),
    N_("gdown 6 and later refuse --id and --fuzzy, and need neither. Delete that word from the command."): (
        "gdown: error: unrecognized arguments: --{id|fuzzy}",
    ),
    N_("The program needs other arguments after its name. Add --help to see them, or look in its README."): (
        "error: the following arguments are required:",
        "error: unrecognized arguments:",
        "FATAL Flags parsing error:",
        "must have a value other than None",
    ),
    N_(
        "Yahoo Finance has changed, and older versions no longer reach it. Remove any call to pdr_override, and get "
        "the prices with: yfinance.download(ticker, start, end, auto_adjust=False, multi_level_index=False)"
    ): _YAHOO_CHANGED,
    N_('OpenCV 4.6 and later refuse "from cv2 import cv2". Change that line to: import cv2'): _CV2_FROM_CV2,
    N_(
        "That module exists only on Colab's or Kaggle's servers, so it cannot be installed. Remove its import and the "
        "lines that use it, such as drive.mount, and read your files from a folder on this PC."
    ): _HOSTED_MODULE,
    N_(
        "That path is Colab's or Kaggle's, and nothing is there. To run the program on your own PC, download the "
        "files and change the path to their folder."
    ): _HOSTED_PATH,
    N_(
        "That line works only in a notebook. Remove every line that starts with !, % or get_ipython(), or run the "
        "notebook itself: tf-gpu-wizard run NOTEBOOK.ipynb"
    ): _NOTEBOOK_LINE,
    N_(
        "The program opens a window, and has no screen to show it on. Run it on a desktop, or remove the lines that "
        "show something, such as imshow or render. In WSL2, run wsl --update first."
    ): _NO_DISPLAY,
    N_(
        "A window was used from another thread. Plots that are drawn during training often do that. "
        'To save them with no window, start the program with: import matplotlib; matplotlib.use("Agg")'
    ): _TK_IN_ANOTHER_THREAD,
    N_(
        "Windows has no wget or unzip, so the program's files are missing. Download and unpack them by hand, or run "
        "it in an environment that the wizard has set up, which has both."
    ): _NOT_IN_WINDOWS,
    N_(
        "That is a command for the terminal, not Python code. At the >>> prompt, type exit() first. "
        "In a notebook, write %pip in place of pip."
    ): _TYPED_INTO_PYTHON,
    N_(
        "The program expects UTF-8 text, but Windows uses its own encoding. "
        "With Python 3.7 or later, set this variable and try again.\n"
        'In Command Prompt: set "PYTHONUTF8=1"\n'
        'In PowerShell: $env:PYTHONUTF8="1"'
    ): _NOT_UTF_8,
    N_(
        "The program uses a part of Python that only Linux has, so no package can add it. "
        "To set the project up in WSL2, run this in its folder: tf-gpu-wizard setup --wsl --project ."
    ): _ONLY_IN_LINUX,
    N_(
        "The program uses a part of Python that only Windows has, so no package can add it. "
        "Remove that import and the lines that use it, or run the program on Windows itself."
    ): _ONLY_IN_WINDOWS,
    N_(
        "Each worker process runs the whole script again. "
        'Indent the lines that start the work under this one: if __name__ == "__main__":'
    ): _NO_MAIN_GUARD,
    N_(
        "The program downloads its data with kaggle or gdown, which is not installed. "
        "To add them, activate its environment and run: tf-gpu-wizard add --python python kaggle gdown"
    ): _NO_DOWNLOADER,
    N_("wget or unzip is not installed. On Ubuntu, run: sudo apt install wget unzip"): _NOT_IN_UBUNTU,
    N_(
        "The program saves into a folder that is not there. A download from GitHub has no empty folders. "
        "Create the folder that the error names, and run it again."
    ): _NO_OUTPUT_FOLDER,
    N_(
        "The program asks for a card that this PC does not have. Cards count from 0, so change that number to 0 "
        "in the line that failed."
    ): _NO_SECOND_CARD,
    **OF_A_BAD_FILE,
    **OF_THE_INPUT,
    N_("plot_model needs pydot and the program Graphviz. Install both, or remove that line."): _NO_GRAPHVIZ,
    N_(
        "The program was written for another version of that package. "
        "To get the versions that it asks for, run this in its folder: tf-gpu-wizard setup --project ."
    ): (
        "cannot import name '{name}' from '{scipy|sklearn|skimage|matplotlib|pandas|PIL|networkx|gensim|gym}{.|'}",
        "OSError: 'seaborn{'|-}",
    ),
    OF_THE_PROGRAM: (
        *PYTHON_ERRORS,
        *OF_DATA,
        "cv2.error: OpenCV",
        "ImportError: No module named '",
        MISSING_PROGRAM,
        _MISSING_FROM_OTHER_PACKAGE,
        "ImportError: attempted relative import",
        "NotFoundError: … {No such file|not found in checkpoint|Failed to find any matching|The system cannot find}",
        "NotFoundError: Could not find directory",
        "Attempting to use uninitialized value",
        "Restoring from checkpoint failed",
        "Unsuccessful TensorSliceReader constructor",
        "{InvalidArgument|OutOfRange|DataLoss}Error (see above for traceback)",
        "{INVALID_ARGUMENT|Invalid argument}: ",
        "Received a label value of",
        "Incompatible shapes:",
        "because no supported kernel for GPU devices is available",
        "OSError: {Unable to open file|SavedModel file does not exist|No file or directory}",
    ),
}
"""Errors that are not about the set-up, under the advice for each kind."""

OF_CHANGED_INTERFACE = (
    "AttributeError: '{module}' object has no attribute",
    "TypeError: __init__() {got an unexpected keyword argument|got multiple values|missing}",
)
"""A program's own bug raises these, and so does a program that was written for another release."""
OF_CHANGED_PACKAGE = (
    _MISSING_FROM_OTHER_PACKAGE,
    "AttributeError: module '{module}' has no attribute",
    "got an unexpected keyword argument",
    # Later versions take most arguments by name only.
    "TypeError: {DataFrame.|Series.|NDFrame.|read_csv|read_excel|concat}…positional argument…were given",
    "TypeError: {drop|pivot|any|dropna|sort_values|compute_class_weight}() takes…positional argument…were given",
    "compute_class_weight(……………TypeError: too many positional arguments",
    "TypeError: {bar|scatter|line|reg|box|violin}plot() takes…positional argument…were given",
    "object has no attribute '{get_feature_names|tostring}'",
    "The binary mode of fromstring is removed",
    "load() missing 1 required positional argument: 'Loader'",
    "'{DataFrame|Series|ImageDraw|FreeTypeFont}' object has no attribute '{append|as_matrix|ix|textsize|getsize}'",
    ".step(…ValueError: {too many|not enough} values to unpack",
)
"""A program's own line raises these when a package has dropped what it uses."""
IN_ANY_RELEASE = (
    "{FileNotFound|FileExists|Permission|IsADirectory}Error",
    *OFFLINE,
    *_NO_GRAPHVIZ,
    *_YAHOO_CHANGED,
    *_CV2_FROM_CV2,
    *_HOSTED_MODULE,
    *_HOSTED_PATH,
    *_NOTEBOOK_LINE,
    *_NO_DISPLAY,
    *_TK_IN_ANOTHER_THREAD,
    *_TYPED_INTO_PYTHON,
    *_NOT_UTF_8,
    *_ONLY_IN_LINUX,
    *_NO_MAIN_GUARD,
    *_NO_OUTPUT_FOLDER,
    *_ONLY_IN_WINDOWS,
    *_NO_DOWNLOADER,
    *_NO_SECOND_CARD,
    *OF_DATA,
    *(phrase for phrases in (OF_A_BAD_FILE | OF_THE_INPUT).values() for phrase in phrases),
)
"""Errors of files, the network and drawing, and others for which another release is not the cure."""
INTERRUPTED = ("KeyboardInterrupt{!:}",)
"""With a colon, it is a line of source that catches it."""
WITH_ANY_CARD = ("{ModuleNotFound|FileNotFound|Permission|Syntax|Indentation}Error",)
"""A program that has found no card may fail for that, but never with one of these."""
