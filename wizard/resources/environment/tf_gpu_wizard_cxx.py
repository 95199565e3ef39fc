"""Loads this environment's C++ library before the system's older one can be. Put here by TensorFlow GPU Wizard.

A process has only one. TensorFlow and OpenCV would load the system's, which is too old for conda-forge's builds.
tf-gpu-wizard-cxx.pth runs this at every start.
"""

import contextlib
import ctypes
import os
import sys


def start():
    """Prepare this process."""
    with contextlib.suppress(OSError):  # the package that needs it will say what is wrong
        ctypes.CDLL(os.path.join(sys.prefix, "lib", "libstdc++.so.6"))
