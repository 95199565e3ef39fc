"""Makes `import tensorflow` give TensorFlow 1.15's names and behaviour. Put here by TensorFlow GPU Wizard.

TensorFlow 1 cannot use a new card, but TensorFlow 2 still holds its operations. tf-gpu-wizard-tf1_mode.pth runs this
at every start, so the work waits until TensorFlow is imported. With TF_GPU_WIZARD_TF1_MODE=0, nothing is changed.
"""

import os
import sys
from importlib import import_module, machinery

VERSION = "1.15.5"
_CONTRIB_HOME = os.path.join(os.path.dirname(os.path.abspath(__file__)), "tf-gpu-wizard-tf1")
"""It holds the folders contrib and examples of that version's wheel, without their compiled libraries."""


def start(notice):
    """Prepare this process, given what to print when it imports TensorFlow."""
    is_prepared = any(isinstance(finder, _Finder) for finder in sys.meta_path)  # a venv reads each .pth twice
    if not is_prepared and os.environ.get("TF_GPU_WIZARD_TF1_MODE") != "0":
        # Finders that only watch for TensorFlow must be asked before this one, which ends the search.
        sys.meta_path.insert(sys.meta_path.index(machinery.PathFinder), _Finder(notice))


class _Finder:
    """Finds tensorflow and tensorflow.contrib as Python would, and adapts each once it has been loaded."""

    def __init__(self, notice):
        self._notice = notice

    def find_spec(self, name, path=None, target=None):
        load = {"tensorflow": self._load_tensorflow, "tensorflow.contrib": _load_contrib}.get(name)
        spec = load and machinery.PathFinder.find_spec(name, path)
        if not spec or not spec.origin or not os.path.isfile(spec.origin):
            return None
        spec.loader = _Loader(name, spec.origin, load)
        return spec

    def invalidate_caches(self):
        pass

    def _load_tensorflow(self, module, execute):
        execute(module)
        if _is_whole(module):  # and not a project's own file of that name
            _enter_mode(module)
            if sys.stderr:
                print(self._notice, file=sys.stderr)


class _Loader(machinery.SourceFileLoader):
    def __init__(self, name, path, load):
        super().__init__(name, path)
        self._load = load

    def exec_module(self, module):
        self._load(module, super().exec_module)


def _load_contrib(module, execute):
    import_module("tf_gpu_wizard_tf1_contrib").load(module, execute)


def _is_whole(tensorflow):
    return hasattr(tensorflow, "compat")


def _enter_mode(real):
    """Put a module with TensorFlow 1's names in the real one's place."""
    from tensorflow.python.util import deprecation

    # Estimators are written against TensorFlow 2's names, and keep the real module by importing it now.
    real.compat.v1.estimator = import_module("tensorflow_estimator.python.estimator.api._v1.estimator")
    with deprecation.silence():
        real.compat.v1.disable_v2_behavior()
    # A new card would otherwise multiply with fewer digits than TensorFlow 1 ever did.
    real.config.experimental.enable_tensor_float_32_execution(False)
    import_module("tf_gpu_wizard_tf1_names").restore()
    real.compat.v1.lite.__path__ += sys.modules["tensorflow.lite"].__path__  # for tensorflow.lite.python
    sys.modules["tensorflow"] = _TensorFlow1(real)
    _register_submodules(real.compat.v1, "tensorflow")


class _TensorFlow1(type(sys)):
    """What programs get for tensorflow. Like TensorFlow 1, it loads contrib when that is first used."""

    def __init__(self, real):
        super().__init__("tensorflow", real.__doc__)
        v1 = real.compat.v1
        vars(self).update((name, getattr(v1, name)) for name in dir(v1) if not name.startswith("_"))
        self.compat = real.compat
        self.__file__ = real.__file__
        self.__spec__ = real.__spec__
        self.__package__ = real.__package__
        self.__path__ = [_CONTRIB_HOME, *real.__path__]
        self.__git_version__ = real.__git_version__
        # Programs and packages choose their calls by it.
        self.__version__ = self.VERSION = self.version.VERSION = VERSION

    def __getattr__(self, name):
        if name in ("contrib", "python", "core"):
            return import_module("tensorflow." + name)
        raise AttributeError(f"module 'tensorflow' has no attribute '{name}'")


def _register_submodules(module, name):
    """Let `from tensorflow.keras.layers import ...` and the like find TensorFlow 1's modules too."""
    # Read from vars(), since getattr() would warn of each deprecated name.
    for attribute, inner in list(vars(module).items()):
        if isinstance(inner, type(sys)) and not attribute.startswith("_") and attribute != "compat":
            sys.modules[f"{name}.{attribute}"] = inner
            if "v1." in inner.__name__:  # and not absl's flags, say
                _register_submodules(inner, f"{name}.{attribute}")
