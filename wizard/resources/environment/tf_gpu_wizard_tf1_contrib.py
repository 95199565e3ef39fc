"""Loads TensorFlow 1.15's own contrib on TensorFlow 2.5. Put here by TensorFlow GPU Wizard.

Its Python code runs as it is. Its compiled libraries cannot, so an operation that only they have is refused when a
program asks for it. Those of the LSTM and GRU cells are part of TensorFlow itself.
"""

import sys

from tf_gpu_wizard_tf1_names import do_nothing, internal

_REFUSAL = "TensorFlow 1 mode has no"
_ABSENT_MODULES = (
    "contrib.estimator",
    "contrib.estimator.python.estimator",
    "contrib.remote_fused_graph.pylib",
    "contrib.tpu.python.tpu.keras_support",
    "python.eager.execution_callbacks",
    "python.profiler.profile_context",
    "tools.graph_transforms",
)
"""These need packages or files that TensorFlow 2 does not have."""
_ABSENT_NAMES = {
    "eager.context": "list_devices",
    "keras.utils.io_utils": "HDF5Matrix",
    "keras.utils.layer_utils": "convert_all_kernels_in_model",
    "ops.summary_ops_v2": "create_db_writer",
    "pywrap_tensorflow": "DeleteStatSummarizer NewStatSummarizer StatSummarizer",
}
"""Names below tensorflow.python that contrib imports only to pass them on."""


def load(contrib, execute):
    """Run contrib's __init__.py, which `execute` does, with what it expects of TensorFlow in place."""
    _restore_for_generated_code()
    for name in _ABSENT_MODULES:
        sys.modules[f"tensorflow.{name}"] = _AbsentModule(f"tensorflow.{name}")
    for module, names in _ABSENT_NAMES.items():
        vars(internal(module)).update((name, _refusal(name)) for name in names.split())
    loader = sys.modules["tensorflow.contrib.util.loader"] = type(sys)("tensorflow.contrib.util.loader")
    loader.load_op_library = do_nothing
    # contrib registers the same gradient, and a second one is an error.
    internal("framework.ops")._gradient_registry._registry.pop("ImageProjectiveTransformV2", None)
    nest = dict(vars(internal("util.nest")))
    with internal("util.deprecation").silence():
        execute(contrib)
    vars(internal("util.nest")).update(nest)  # contrib deletes those of its names that TensorFlow 1 did not have
    _replace_common_operations(contrib)


def _replace_common_operations(contrib):
    """Give beam search, and the rotation of images, what their compiled libraries did."""
    contrib.seq2seq.gather_tree = _gather_tree
    sys.modules["tensorflow.contrib.seq2seq.python.ops.beam_search_ops"].gather_tree = _gather_tree
    transform = internal("ops.gen_image_ops").image_projective_transform_v2
    sys.modules["tensorflow.contrib.image.ops.gen_image_ops"].image_projective_transform_v2 = transform


def _restore_for_generated_code():
    """Give the generated wrappers of contrib's operations the calls that they were generated for."""
    internal("framework.ops").RegisterShape = lambda _name: do_nothing
    internal("framework.common_shapes").call_cpp_shape_fn = do_nothing
    internal("framework.op_def_library").OpDefLibrary = _Operations


class _Operations:
    """Stands for the operations of one of contrib's compiled libraries."""

    add_op_list = staticmethod(do_nothing)

    def _apply_op_helper(self, op_type_name, **_keywords):
        # TensorFlow 1 for Windows lacks some too and raises this, so programs are ready for it.
        raise internal("framework.errors").NotFoundError(None, None, f"{_REFUSAL} operation {op_type_name}")


class _AbsentModule(type(sys)):
    """Can be imported, and so can any name from it. Calling one fails."""

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        return _refusal(f"{self.__name__}.{name}")


def _refusal(name):
    """Give a class to stand for what cannot be had, since a class may be both called and derived from."""

    def refuse(*_arguments, **_keywords):
        raise NotImplementedError(f"{_REFUSAL} {name}")

    return type(name.rpartition(".")[2], (), {"__init__": refuse})


def _gather_tree(step_ids, parent_ids, max_sequence_lengths, end_token, name=None):
    """Follow each beam of a search back through its parents. The first two are [time, batch, beam]."""
    import tensorflow as tf

    def step_back(later, step):
        _later_ids, beams = later
        ids, parents, is_within = step
        chosen = tf.gather(ids, beams, batch_dims=1)
        earlier = tf.gather(parents, beams, batch_dims=1)
        return tf.where_v2(is_within, chosen, end_token), tf.where_v2(is_within, earlier, beams)

    with tf.name_scope(name, "GatherTree"):
        step_ids = tf.convert_to_tensor(step_ids)
        steps, batch, width = tf.unstack(tf.shape(step_ids))
        is_within = tf.transpose(tf.sequence_mask(max_sequence_lengths, steps))[:, :, None]
        own_beams = tf.tile(tf.range(width)[None], [batch, 1])
        own_beams.set_shape(step_ids.shape[1:])
        ids, _beams = tf.scan(
            step_back, (step_ids, tf.convert_to_tensor(parent_ids), is_within), (own_beams, own_beams), reverse=True
        )
        has_ended = tf.cumsum(tf.cast(tf.equal(ids, end_token), tf.int32)) > 0
        return tf.where_v2(has_ended, end_token, ids)
