"""A program for another release of TensorFlow, where no missing name says so."""

import re

from wizard.diagnose.causes import programs, python
from wizard.diagnose.findings import Finding
from wizard.explain.rules.other_releases import needing
from wizard.explain.rules.rule import IMPORTING_EITHER, LogRule, RuleInput

_RENAMED_BY_1 = {
    "mul": "multiply",
    "sub": "subtract",
    "neg": "negative",
    "pack": "stack",
    "unpack": "unstack",
    "select": "where",
    "batch_matmul": "matmul",
    "scalar_summary": "summary.scalar",
    "histogram_summary": "summary.histogram",
    "image_summary": "summary.image",
    "merge_all_summaries": "summary.merge_all",
    "merge_summary": "summary.merge",
    "audio_summary": "summary.audio",
    "complex_abs": "abs",
    "concat_v2": "concat",
    "inv": "reciprocal",
}
"""The table of names starts at 1.0, so it lacks these."""
_CHANGED_BY_1 = {
    "has no attribute 'SummaryWriter'": ("tf.train.SummaryWriter", "tf.summary.FileWriter"),
    "ops.nn' has no attribute 'rnn_cell'": ("tf.nn.rnn_cell", "tf.contrib.rnn"),
    "ops.nn' has no attribute 'seq2seq'": ("tf.nn.seq2seq", "tf.contrib.legacy_seq2seq"),
    "Expected int32, got list containing Tensor": ("tf.concat(axis, values)", "tf.concat(values, axis)"),
    "Input 'split_dim' of 'Split' Op has type": ("tf.split(axis, number, value)", "tf.split(value, number, axis)"),
}
"""Other messages of such programs, each with the old and the new way to write it."""
_OLD_ARGUMENT = "{keep_prob|keep_dims|reduction_indices|dim|dimension|squeeze_dims|filter|align_corners|targets}"
_CALL_OF_TENSORFLOW = re.compile(r"\b(tf\.(?!keras)[\w.]+)\((?=(.*))")
_DEEP_IN_CONTRIB = re.compile(r"No module named '(tensorflow\.contrib(?:\.\w+){2,})'")
_SOURCE_REACH = 300


def _renamed_by_1(seen: RuleInput) -> Finding | None:
    old = seen.values["name"]
    return programs.WRITTEN_BEFORE_1(old=f"tf.{old}", new=f"tf.{_RENAMED_BY_1[old]}") if old in _RENAMED_BY_1 else None


def _contrib_missing(seen: RuleInput) -> Finding:
    """Python 3 names the first part that it lacks. One that lies deep in tf.contrib shows that this is TensorFlow 1."""
    deep = _DEEP_IN_CONTRIB.search(seen.text_around(_SOURCE_REACH))
    return programs.NAME_UNLISTED(name=deep[1]) if deep else python.WRITTEN_FOR_1()


def _argument_refused(seen: RuleInput) -> Finding | None:
    """The finding, if the line of source above the error passes that argument to a function of TensorFlow's."""
    function = seen.values["module"].rpartition(".")[2]
    argument = seen.values["name"]
    for name, arguments in _CALL_OF_TENSORFLOW.findall(seen.text_before(_SOURCE_REACH)):
        is_called = function in ("__init__", name.rpartition(".")[2].lower())
        if is_called and f"{argument}=" in arguments.lower().replace(" ", ""):
            return programs.ARGUMENT_OF_OTHER_RELEASE(name=name, argument=argument)
    return None


RULES = (
    # In a later Python, a TensorFlow without Keras is a damaged one.
    LogRule(
        needing(programs.TENSORFLOW_TOO_OLD, first=(1, 9), name="tensorflow.keras"),
        "{module 'tensorflow'|'module' object} has no attribute 'keras'",
        "No module named 'tensorflow.keras'",
        needs=("python{2.7|3.5|3.6|27|35|36}",),
        disproves={"keras-incompatible"},
        from_program=True,
    ),
    # A subclass of Model calls its base in a way that only later releases allow.
    LogRule(
        needing(programs.TENSORFLOW_TOO_OLD, first=(1, 7), name="class …(keras.Model)"),
        "__init__() missing 2 required positional arguments: 'inputs' and 'outputs'",
        guess=True,
        from_program=True,
    ),
    LogRule(
        needing(programs.TENSORFLOW_TOO_OLD, first=(2, 2), name="Model.train_step"),
        "super(…).compile()…compile() missing 1 required positional argument: 'optimizer'",
        from_program=True,
    ),
    LogRule(
        _argument_refused,
        "TypeError: {module}() got an unexpected keyword argument '{name}'",
        guess=True,
        follows={"tf1-api", "keras-incompatible", "protobuf-incompatible"},
        from_program=True,
    ),
    LogRule(
        programs.PYTHON_ATTRIBUTE_GONE,
        "module 'tensorflow' has no attribute 'python'",
        "tf.python.…'module' object has no attribute 'python'",
        unless=IMPORTING_EITHER,
        from_program=True,
    ),
    LogRule(_renamed_by_1, "{module 'tensorflow'|'module' object} has no attribute '{name}'", from_program=True),
    *(
        LogRule(programs.WRITTEN_BEFORE_1(old=old, new=new), phrase, from_program=True)
        for phrase, (old, new) in _CHANGED_BY_1.items()
    ),
    LogRule(
        programs.WRITTEN_BEFORE_1(old="(logits, labels)", new="(logits=logits, labels=labels)"),
        "_cross_entropy_with_logits{'|} with named arguments",
        from_program=True,
    ),
    LogRule(programs.NOT_IN_TF1_MODE, "{NotFoundError|NotImplementedError}: TensorFlow 1 mode has no"),
    LogRule(_contrib_missing, "No module named {'|}tensorflow.contrib", from_program=True),
    LogRule(
        python.WRITTEN_FOR_1,
        "No module named {'|}tensorflow.{examples|tools.graph_transforms}",
        # Python 2 leaves out the part of the name that it did find.
        "No module named {contrib.slim|contrib.layers|contrib.rnn|contrib.framework|contrib.learn|examples.tutorials}",
        "tensorflow.contrib…ImportError: No module named contrib",
        "is not compatible with eager execution",
        "is not available when using TensorFlow 2.0",
        "The Session graph is empty",
        "module 'tensorflow{._api.v2|}.compat.v1' has no attribute 'contrib'",
        "Tensor-typed variable initializers must either be wrapped in an init_scope",
        "'module' object has no attribute '{contrib|Session|placeholder|ConfigProto|get_default_graph}'",
        "Attempting to capture an EagerTensor without building a function",
        "Tensorflow 1 is unsupported in Colab",
        "{not supported|should be a function|not allowed} when eager execution is enabled",
        "].value…AttributeError: '{int|NoneType}' object has no attribute 'value'",
        f"_v2() got an unexpected keyword argument '{_OLD_ARGUMENT}'",
        f"TypeError: Got an unexpected keyword argument '{_OLD_ARGUMENT}'",
        "is {meaningless|undefined} when eager execution is enabled",
        "is unhashable if Tensor equality is enabled",
        "losses' has no attribute '{softmax_cross_entropy|sparse_softmax_cross_entropy|sigmoid_cross_entropy}'",
        "losses' has no attribute '{get_regularization_loss|get_total_loss|absolute_difference|huber_loss}",
        "module 'tensorflow_hub' has no attribute 'Module'",
        "from tensorflow import contrib ImportError",
        "reduce_{sum|mean|max|min}() got an unexpected keyword argument '{keep_dims|reduction_indices}'",
        from_program=True,
    ),
)
