"""The facts of TensorFlow 1 mode, in which a TensorFlow 2 that can use new cards runs code for TensorFlow 1."""

from dataclasses import replace

from wizard.catalog.pins import Pin, pinned_files

RELEASE = (2, 5)
"""The first with a proven recipe for CUDA 11 on Windows too. Later ones have moved Keras out, and contrib needs it."""
VERSION = "2.5.3"
STANDS_FOR = (1, 15)
PYTHON = "3.7"
"""The only one that has wheels both of that version and of the packages of TensorFlow 1's time."""
H5PY = "h5py==2.10.0"
"""That release declares h5py 3, but works with 2. The Keras of TensorFlow 1's time can load no model with 3."""
LIMITS = ("h5py<3", "keras<2.4")
CONTRIB_FOLDER = "tf-gpu-wizard-tf1"
"""It is in site-packages, and holds the Python files of TensorFlow 1.15's contrib and examples."""
SWITCH = "TF_GPU_WIZARD_TF1_MODE"
"""The variable that turns the mode off for one process, if it is 0."""


def contrib_wheel() -> Pin:
    """Give the wheel from which contrib is taken. Only its Python files are, so it serves on Windows too."""
    wheel = next(pin for pin in pinned_files("linux-1.15-cpu", "tensorflow") if pin.name == "tensorflow")
    return replace(wheel, group="contrib")
