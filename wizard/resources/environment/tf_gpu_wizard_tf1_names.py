"""Puts back the names of TensorFlow 1.15 that 2.5 has moved or dropped. Put here by TensorFlow GPU Wizard.

tf.compat.v1 has nearly all of the public ones. Most of these are internal, and are used by contrib, by the Keras of
that time, or by programs that reached inside.
"""

import os
import posixpath
from importlib import import_module
from types import SimpleNamespace

_INTERNAL = "tensorflow.python."
_OPTIMIZERS = "SGD RMSprop Adagrad Adadelta Adam Adamax Nadam"
_MOVED = (
    # the module that had them, the one that has them now, and the names
    ("pywrap_tensorflow", "training.py_checkpoint_reader", "NewCheckpointReader"),
    ("pywrap_tensorflow", "_pywrap_events_writer", "EventsWriter"),
    ("pywrap_tensorflow", "client.pywrap_tf_session", "TF_GetAllOpList TF_GetBuffer"),
    ("keras.optimizers", "keras.optimizer_v1", _OPTIMIZERS),
    ("keras.initializers", "ops.init_ops", "Initializer"),
    ("keras.utils", "keras.utils.multi_gpu_utils", "multi_gpu_model"),
)
_RENAMED = (
    # the module, the old name and the new
    ("data.ops.iterator_ops", "IteratorV2", "OwnedIterator"),
    ("distribute.parameter_server_strategy", "ParameterServerStrategy", "ParameterServerStrategyV1"),
)


def restore():
    """Add the names to the real TensorFlow's modules."""
    import tensorflow as tf

    for old, new, names in _MOVED:
        for name in names.split():
            setattr(internal(old), name, getattr(internal(new), name))
    for module, old, new in _RENAMED:
        setattr(internal(module), old, getattr(internal(module), new))
    internal("framework.ops")._TensorLike = internal("types.internal").NativeObject
    internal("framework.op_def_registry").get_registered_ops = _registered_ops
    internal("framework.op_def_registry").register_op_list = do_nothing
    internal("framework.tensor_shape").scalar = lambda: tf.TensorShape([])
    # A regularizer's loss is such an object, and a moving average of it needs this.
    internal("ops.variable_scope")._LazyEvalTensor.ref = lambda self: self._master_tensor.ref()
    _save_with_forward_slash()
    summaries = vars(import_module("tensorboard.summary.v1"))
    vars(import_module("tensorboard.summary")).update((name, summaries[name]) for name in summaries if name[0] != "_")
    v1 = tf.compat.v1
    v1.pywrap_tensorflow = internal("pywrap_tensorflow")
    v1.config.experimental_list_devices = _list_devices
    v1.keras.utils.multi_gpu_model = internal("keras.utils").multi_gpu_model


def internal(name):
    """Give one of the modules below tensorflow.python."""
    return import_module(_INTERNAL + name)


def do_nothing(*_arguments):
    pass


def _save_with_forward_slash():
    """Keep the Saver from writing _temp\\part on Windows, which fails after a folder such as ./output."""
    path = SimpleNamespace(**{**vars(os.path), "normpath": posixpath.normpath})
    internal("training.saver").os = SimpleNamespace(**{**vars(os), "path": path})


def _registered_ops():
    from tensorflow.core.framework import op_def_pb2
    from tensorflow.python.client import pywrap_tf_session as c_api

    ops = op_def_pb2.OpList.FromString(c_api.TF_GetBuffer(c_api.TF_GetAllOpList()))
    return {op.name: op for op in ops.op}


def _list_devices():
    return internal("eager.context").context().devices()
