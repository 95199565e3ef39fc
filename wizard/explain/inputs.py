"""Errors about what a program reads: its files, pictures, camera and language data. other_errors.py uses them."""

from wizard.explain.paths import BACKSLASH_MISREAD
from wizard.i18n import N_

NO_DATA = N_(
    "The program has no data to work on. Check the path to its dataset, and that the files are there and unpacked. "
    "Keras expects one folder for each class inside the folder that it is given."
)
NO_PRICES = N_("yfinance could not download the prices. Check the internet connection and the ticker's name.")
"""In place of NO_DATA. yfinance only prints that a download has failed, and gives an empty table."""
OF_THE_INPUT: dict[str, tuple[str, ...]] = {
    BACKSLASH_MISREAD: ("SyntaxError: (unicode error) 'unicodeescape' codec can't decode",),
    N_(
        "OpenCV cannot open the webcam. Close other programs that use it, and try the number 0 in VideoCapture.\n"
        "WSL2 has no webcam. To run the program on Windows itself, run this in its folder: "
        "tf-gpu-wizard setup --cpu --project ."
    ): ("{can't open camera by index|can't find camera device|Camera index out of range}",),
    N_(
        "OpenCV was given no picture. Check the path in imread, which gives no error for a file that is missing. "
        "With a video or a webcam, stop as soon as read() gives False."
    ): ("(-215:Assertion failed) !{_src|_img|ssize}.empty()", "(-215:Assertion failed) size.width>0"),
    N_(
        "OpenCV did not find the cascade's XML file. It brings the usual ones with it. "
        'To use one, write: cv2.data.haarcascades + "haarcascade_frontalface_default.xml"'
    ): ("!empty() in function '{cv::CascadeClassifier::|}detectMultiScale'",),
    NO_DATA: (
        "ValueError: {The PyDataset|Asked to retrieve element 0, but the Sequence} has length 0",
        "ValueError: No {images|text files|audio files} found in directory",
        "ValueError: {With n_samples=0,|Found array with 0 sample(s)|Training data contains 0 samples}",
        "ValueError: {No objects to concatenate|need at least one array to}",
        "ValueError: Unexpected result of `{train|predict}_function` (Empty",
        "ValueError: zero-size array to reduction operation",
        "No files matched pattern:",
    ),
    N_(
        "The file that the program reads is not UTF-8 text. Save it again as UTF-8, "
        'or name its encoding where it is opened, such as encoding="latin-1".'
    ): ("pandas………UnicodeDecodeError: 'utf-8' codec can't decode byte",),
    N_("NLTK lacks some of its data. In the program's environment, run: python -m nltk.downloader {name}"): (
        "to obtain the resource: import nltk nltk.download('{name}')",
    ),
    N_("spaCy lacks its model. In the program's environment, run: python -m spacy download {name}"): (
        "[E050] Can't find model '{name}'",
    ),
    N_("This dataset must be downloaded by hand. The last lines of the error say from where, and into which folder."): (
        "does not exist or is empty. Create it and download/extract dataset artifacts",
    ),
}
"""Under the advice for each kind. Its {name} is that of the phrase."""
OF_DATA = (
    "{NotADirectory|EmptyData|errors.Parser|sqlite3.Operational}Error{:| Traceback}",
    "EOFError: {EOF when reading a line|Ran out of input}",
    "OSError: {[Errno 98]|[WinError 10048]}",  # a web app's port is taken
    "OSError: [WinError 123]",  # a path with a character that Windows refuses
)
"""These get no advice of their own."""
OF_A_BAD_FILE: dict[str, tuple[str, ...]] = {
    N_(
        "One of the pictures is damaged, or is not what its name says. Downloaded datasets often have a few such "
        "files. Remove those that do not open, and any that are empty."
    ): (
        "Unknown image file format. One of",
        "UnidentifiedImageError: cannot identify image file",
        "OSError: image file is truncated",
    ),
    N_(
        "The file that the program reads is cut short. Delete it, and download or save it again. "
        "Keras keeps its own downloads in the folder .keras, in your home folder."
    ): (
        "open file (truncated file: eof",
        "EOFError: Compressed file ended before the end-of-stream marker",
        "UnpicklingError: pickle data was truncated",
    ),
    N_(
        "The file that the program reads is not what its name says. Look at its size. Under 1 kB, it is only a pointer "
        "from Git LFS: run git lfs pull, or download it from its own page on GitHub. Otherwise download it again."
    ): (
        "open file (file signature not found)",
        "UnpicklingError: invalid load key, '{v|<}'",
        "UnpicklingError: Failed to interpret file",
        "BadZipFile: File is not a zip file",
        "DecodeError: Error parsing message with type 'tensorflow.GraphDef'",
        "The model is not a valid Flatbuffer buffer",
    ),
    N_(
        "Keras says this for a file that is missing, and also for one that it cannot read. Check the path first. "
        "If the file is there and TensorFlow 2.12 or earlier saved it, change its ending from .keras to .h5. "
        "Otherwise download or save it again."
    ): ("Please ensure the file is an accessible `.keras` zip file",),
}
