"""A Keras that does not fit TensorFlow, the program or a saved model."""

import re

from wizard.catalog.names import releases_between
from wizard.diagnose import codes
from wizard.diagnose.causes import keras, python, saved_models
from wizard.diagnose.findings import Finding
from wizard.diagnose.packages import KERAS_FOR_NUMPY_1
from wizard.explain.rules.other_releases import (
    ANY_FILE_NAME,
    FIRST_WITH_KERAS_3,
    LAST_WITH_KERAS_2,
    edit_finding,
    keras_2_on_3,
    needing,
)
from wizard.explain.rules.project_first import if_from_several_files
from wizard.explain.rules.rule import IMPORTING_EITHER, LogRule, RuleInput
from wizard.explain.rules.stricter_releases import TAKES_LENGTH_OF_OUTPUT
from wizard.explain.vocabulary import is_misspelt_in_keras
from wizard.versions import Version

_KERAS = python.PACKAGE_CLASH["keras"](name="Keras")
_PACKAGE_CODES = codes.in_group("package")
_LAST_WITH_OLD_OPTIMIZERS = (2, 10)
_LAST_WITH_GRAPH_TENSORS = (2, 3)
"""From 2.4 on, a layer's output is a KerasTensor, which much of TensorFlow refuses."""
_REBUILDING_MODEL = (
    "in {from_config|layer_from_config|model_from_config|_deserialize_model}",
    "in {deserialize_keras_object|class_and_config_for_serialized_keras_object}",
    "Error when deserializing class",
)
_OWN_LAYER = (
    "Make sure custom classes",
    "Unknown {layer|loss function|metric function|activation function}:",
    "keyword argument '{name|trainable|dtype}'",
    "required positional argument",
    "safe_mode=False",
)
"""The model has a class of the program's own, which is not registered, not trusted or cannot be rebuilt."""
_NO_WEIGHTS_FOR_LAYER = "variables, but received 0 variables during loading"
_KERAS_3_LISTS_FAILURES = "objects could not be loaded"
"""Keras 2 stops at the first layer that fails."""
_KERAS_PACKAGE_FAILS = "packages{/|}keras{/|}engine{/|}data_adapter.py"
"""The same message more often comes from the stale copy of Keras that TensorFlow still holds."""
_NO_KERAS = "Keras cannot be imported. Check that it is installed"
_ASKS_FOR_KERAS_2 = "{TF_USE_LEGACY_KERAS|tf_keras|tf-keras}"
_LAST_WITH_OWN_BACKEND = (1, 15)
"""The Keras 2.3 of its day was the last that had backends of its own."""
_LEGACY_OPTIMIZER = re.compile(r"optimizers\.legacy\.([A-Z]\w{1,12})")
_MESSAGE_REACH = 600


def _changed(old: str, new: str, last: Version, *phrases: str) -> LogRule:
    """The rule for something that one small edit cures, and that worked up to the `last` release."""
    return LogRule(lambda seen: edit_finding(old, new, releases_between(last=last), seen), *phrases, from_program=True)


def _ending_changed(ending: str, *phrases: str, last: Version = LAST_WITH_KERAS_2) -> LogRule:
    """The rule for a file's name, which must have this ending after the `last` release."""
    return _changed(ANY_FILE_NAME, ANY_FILE_NAME + ending, last, *phrases)


def _optimizer_is_new(seen: RuleInput) -> Finding:
    """The message names the program's optimizer at its end. Where that is cut off, the commonest stands in."""
    found = _LEGACY_OPTIMIZER.search(seen.text_around(_MESSAGE_REACH))
    name = found[1] if found else "Adam"
    releases = releases_between(last=_LAST_WITH_OLD_OPTIMIZERS)
    return edit_finding(f"optimizers.{name}(decay=…)", f"optimizers.legacy.{name}(decay=…)", releases, seen)


def _gone_from_keras_3(seen: RuleInput) -> Finding:
    name = seen.quoted("name")
    return keras.KERAS_NAME_UNKNOWN() if is_misspelt_in_keras(name) else keras_2_on_3(seen)


def _two_kerases(seen: RuleInput) -> Finding:
    return if_from_several_files(keras.TWO_KERASES(), seen)


RULES = (
    _changed("lr=", "learning_rate=", _LAST_WITH_OLD_OPTIMIZERS, "Argument(s) not recognized: …'lr'"),
    LogRule(keras.LEARNING_RATE_IGNORED, "lr is deprecated in Keras optimizer", fatal=False, from_program=True),
    LogRule(_optimizer_is_new, "is deprecated in the new Keras optimizer", from_program=True),
    _ending_changed(".weights.h5", "{filename|filepath provided} must end in .weights.h5"),
    _ending_changed(".keras", "filepath provided must end in {'|}.keras", "Invalid filepath extension for saving"),
    *(
        _changed(f"{verb}_generator", verb, LAST_WITH_KERAS_2, f"object has no attribute '{verb}_generator'")
        for verb in ("fit", "predict", "evaluate")
    ),
    _changed("predict_classes(x)", "predict(x).argmax(axis=-1)", (2, 5), "object has no attribute 'predict_classes'"),
    _changed(
        "predict_proba", "predict", (2, 5), "'{Sequential|Model|Functional}' object has no attribute 'predict_proba"
    ),
    _changed(
        "nb_epoch=", "epochs=", (1, 15), "{unexpected keyword argument|Unrecognized keyword arguments}…'nb_epoch'"
    ),
    _changed(
        "include_top=",
        "require_flatten=",
        (1, 2),
        "_obtain_input_shape() got an unexpected keyword argument 'include_top'",
    ),
    LogRule(
        keras.PRIVATE_KERAS_NAME(old="keras.applications.imagenet_utils", new="keras_applications.imagenet_utils"),
        "cannot import name {'|}_obtain_input_shape",
        from_program=True,
    ),
    _ending_changed(".h5", "are not supported with the native Keras format: ['options'", last=(2, 12)),
    _changed("learning_rate=", "lr=", (), "Unexpected keyword argument passed to optimizer: learning_rate"),
    _changed(
        "tf.keras.__version__", "keras.__version__", (2, 13), "{tensorflow|_v2}.keras' has no attribute '__version__'"
    ),
    _changed("tf.layers.Layer", "tf.keras.layers.Layer", (1, 12), "The following are legacy tf.layers.Layers"),
    _changed(
        "tf.train.…Optimizer",
        "tf.keras.optimizers.…",
        LAST_WITH_KERAS_2,
        "Could not interpret optimizer identifier: <tensorflow.python.training.",
    ),
    _changed("'acc'", "'accuracy'", (1, 13), "history['acc']…KeyError: 'acc'"),
    _changed("'val_acc'", "'val_accuracy'", (1, 13), "KeyError: 'val_acc'"),
    LogRule(
        saved_models.OLD_LOSS_IN_MODEL,
        "Could not locate function '{mse|mae}'",
        "Could not deserialize 'keras.metrics.{name}' because it is not a KerasSaveable",
        from_program=True,
    ),
    # A program or model for Keras 3 meets Keras 2.
    LogRule(
        needing(keras.MADE_FOR_KERAS_3, first=FIRST_WITH_KERAS_3),
        "Unrecognized keyword arguments: ['batch_shape'",
        "unexpected keyword argument 'batch_shape'",
        "its parent module keras.src.{models|legacy|ops}",
        "No module named 'keras.src.{legacy|ops|models.|backend.}",
        "Error when deserializing class 'InputLayer' using config=…'batch_shape'",
        "Unknown dtype policy: '{Float|}DTypePolicy'",
        "Exception encountered: 'str' object has no attribute 'as_list'",
        from_program=True,
    ),
    LogRule(
        needing(keras.MADE_FOR_KERAS_3, first=FIRST_WITH_KERAS_3),
        _NO_WEIGHTS_FOR_LAYER,
        needs=("load_weights",),
        unless=(_KERAS_3_LISTS_FAILURES, "load_model"),
        from_program=True,
    ),
    # Keras 2 also says so of a .keras file that has moved between Windows and Linux.
    LogRule(saved_models.MODEL_FROM_ANOTHER_KERAS, _NO_WEIGHTS_FOR_LAYER, guess=True, from_program=True),
    LogRule(
        saved_models.MODEL_FROM_EARLY_KERAS_3,
        "Could not deserialize 'keras.initializers.{name}' because it is not a KerasSaveable",
        from_program=True,
    ),
    LogRule(
        saved_models.MODEL_FROM_LATER_KERAS_3,
        "Unrecognized keyword arguments{:| passed to}…{quantization_config|'optional'}",
        from_program=True,
    ),
    # Another package asks for tf-keras, so the program's own imports do not matter.
    LogRule(
        python.KERAS_3,
        "Keras 3, but this is not yet supported",
        "requires tf-keras package",
        "No module named {'|}tf_keras",
        "TF_USE_LEGACY_KERAS set to True, but you do not have",
        from_program=True,
    ),
    # tf-keras is no help to what imports the inner parts of the package keras.
    LogRule(
        needing(keras.MADE_FOR_OLDER_KERAS, first=(2, 13), last=LAST_WITH_KERAS_2),
        "No module named 'keras.src.{engine|saving.legacy|optimizers.legacy}",
        from_program=True,
    ),
    LogRule(
        needing(keras.MADE_FOR_OLDER_KERAS, first=(1, 13), last=LAST_WITH_KERAS_2),
        "No module named 'tensorflow.compat.{v1|v2}.keras",
        from_program=True,
    ),
    # A program or model for Keras 2 meets Keras 3.
    LogRule(_gone_from_keras_3, "module 'keras._tf_keras.keras{module}' has no attribute '{name}'", from_program=True),
    LogRule(
        keras_2_on_3,
        "{not supported|not available|is deprecated} {in|with|by} Keras 3",
        "Keras 3 only supports",
        "requires tf.keras to be Keras version 2",
        "its parent module {keras.src.engine|tf_keras}",
        "A KerasTensor cannot be used as input to a TensorFlow function",
        "Only instances of keras.Layer can be added to a Sequential model",
        "Unrecognized keyword arguments passed to {DepthwiseConv2D|LSTM|GRU|Embedding|Conv2DTranspose|SeparableConv2D}",
        "Unrecognized keyword arguments: …{input_length|time_major}",
        "A KerasTensor is symbolic: it's a placeholder",
        "by_name only supports loading legacy",
        "Could not locate class '{Functional|Sequential|Model}'",
        "Unknown layer: '{TFOpLambda|SlicingOpLambda|TensorFlowOpLayer}'",
        "Trainer.{fit|predict|evaluate}() got an unexpected keyword argument '{workers|use_multiprocessing|max_queue}",
        "ModelCheckpoint.__init__() got an unexpected keyword argument '{period|options}'",
        "add_weight() got multiple values for argument 'shape'",
        "'KerasHistory' object has no attribute 'layer'",
        "object has no attribute '{get_output_at|get_input_at|get_output_shape_at|get_input_shape_at|add_update}'",
        "'{Dense|Conv2D|InputLayer|Activation|Flatten|Embedding}' object has no attribute '{output_shape|input_shape}'",
        "'{Sequential|Functional}' object has no attribute '{reset_states|_set_inputs|_get_save_spec}'",
        "use keras.layers.TFSMLayer(",
        "Only input tensors may be passed as positional arguments",
        "Argument name must be a string and cannot contain character /",
        "Cannot convert '(…)' to a shape. Found invalid entry",
        "The following argument(s) are not supported:…{options|include_optimizer}",
        "has never been called and thus has no defined",
        "Unrecognized keyword arguments passed to…'{weights|batch_input_shape|groups|renorm|fused|implementation}'",
        "Trainer.compile() got an unexpected keyword argument '{sample_weight_mode|target_tensors|experimental_}",
        "'KerasTensor' object has no attribute '{get_shape|set_shape|type_spec}'",
        "'{Keras|}Variable' object has no attribute '{_unique_id|_distribute_strategy|_shared_name|ref'}",
        "'tuple' object has no attribute '{as_list|rank|ndims}'",
        "'_UserObject' object has no attribute 'add_slot'",
        "Invalid value for argument reduction. …Received: reduction=auto",
        "add_metric() method is deprecated",
        "Cannot convert '{number}' to a shape",
        "Could not interpret optimizer identifier: <keras.src.optimizers",
        "keras_tensor.KerasTensor'> is not allowed only",
        "Could not build a TypeSpec for name: 'tf.debugging.assert_less",
        "output_signature must contain objects that are subclass of tf.TypeSpec but found <class 'list'>",
        "has no defined outputs yet",
        "'{Directory|DataFrame|NumpyArray}Iterator' object has no attribute 'next'",
        from_program=True,
    ),
    # Keras and TensorFlow do not fit each other, whatever the program.
    LogRule(
        _KERAS,
        "SymbolAlreadyExposedError",
        "module 'tensorflow{module}' has no attribute '__internal__'",
        "_tfll_keras_version",
        "Another metric with the same name already exists",
        "Cannot register 2 metrics with the same name: /tensorflow/api/keras",
        "Keras requires TensorFlow",
        "No module named 'keras.api'",
        "module 'tensorflow.{compat.v2|compat.v2.__internal__|_api.v2.compat.v2.__internal__}{.|'}…has no attribute",
        "module 'tensorflow.python.{framework.ops|keras.backend|keras.utils.generic_utils}' has no attribute"
        " '{_TensorLike|get_graph|populate_dict_with_module_objects}'",
        "cannot import name 'dtensor'{! from 'keras}",
        "cannot import name 'get_config' from 'tensorflow.python.eager.context'",
    ),
    LogRule(
        python.PACKAGE_TOO_NEW_IN_LOG["keras"](name="Keras", requirement=KERAS_FOR_NUMPY_1),
        "NoneType copy mode not allowed",
        needs=("keras{/|}src{/|}",),
    ),
    LogRule(_KERAS, _NO_KERAS, unless=(_ASKS_FOR_KERAS_2,)),
    LogRule(python.KERAS_3, _NO_KERAS, needs=(_ASKS_FOR_KERAS_2,), from_program=True),
    LogRule(_KERAS, "has no attribute 'DistributedDatasetInterface'", needs=(_KERAS_PACKAGE_FAILS,)),
    LogRule(
        keras.PRIVATE_KERAS_NAME(old="tensorflow.python.keras", new="tensorflow.keras"),
        "has no attribute 'DistributedDatasetInterface'",
        unless=(_KERAS_PACKAGE_FAILS,),
        from_program=True,
    ),
    LogRule(
        _KERAS,
        "No module named 'tensorflow.python.{trackable|checkpoint}'",
        from_program=True,
        follows={"tf1-api"},
    ),
    LogRule(keras.NO_KERAS_IN_TENSORFLOW, "No module named 'tensorflow.keras'", from_program=True, follows={"tf1-api"}),
    LogRule(python.PACKAGE_DAMAGED["keras"](name="Keras"), "from 'keras{module}' (unknown location)"),
    LogRule(
        needing(keras.MADE_FOR_OLDER_KERAS, last=LAST_WITH_KERAS_2),
        "object has no attribute '_is_compiled'",
        from_program=True,
    ),
    # keras-applications has outgrown the Keras that calls it.
    LogRule(
        needing(keras.KERAS_TOO_OLD, first=(1, 13), last=_LAST_WITH_OWN_BACKEND, name="keras_applications"),
        "'NoneType' object has no attribute 'image_data_format'",
        "You need to first import keras in order to use keras_applications",
        from_program=True,
    ),
    LogRule(
        needing(keras.MADE_FOR_OLDER_KERAS, last=_LAST_WITH_OLD_OPTIMIZERS),
        "object has no attribute 'get_updates'",
        "The optimizer cannot recognize variable",
        "restore a checkpoint from a legacy Keras optimizer",
        "This optimizer can only be called for the variables it was originally built with",
        "'{Adam|SGD|RMSprop|Nadam|AdamW}' object has no attribute '{_set_hyper|_decayed_lr|lr'|get_weights}",
        # A subclass of the program's own, written for the earlier base class.
        "Optimizer' object has no attribute '{_set_hyper|_get_hyper|_decayed_lr|_learning_rate|_create_all_weights}'",
        from_program=True,
        follows={"tf1-api"},
    ),
    LogRule(
        needing(keras.MADE_FOR_OLDER_KERAS, last=_LAST_WITH_GRAPH_TENSORS),
        "Found unexpected instance while processing input tensors for keras functional model",
        "an intermediate Keras symbolic input/output, to a TF API",
        "Cannot convert a symbolic Keras input/output to a numpy array",
        "Keras symbolic inputs/outputs do not implement",
        "Tensors are unhashable…KerasTensor",
        unless=(TAKES_LENGTH_OF_OUTPUT,),
        guess=True,
        from_program=True,
        follows={"tf1-api"},
        follows_guesses={"tf1-api"},
    ),
    LogRule(
        needing(keras.MADE_FOR_OLDER_KERAS, last=_LAST_WITH_OWN_BACKEND),
        "No module named 'keras{_applications|_preprocessing}.",
        "object has no attribute '{_keras_shape|_make_predict_function|output_masks}'",
        "Could not build a TypeSpec for {<|}KerasTensor",
        "Variables were created within a Lambda layer",
        unless=("'tuple' object has no attribute '_keras_shape'",),
        from_program=True,
        follows={"tf1-api"},
    ),
    LogRule(
        needing(keras.MADE_FOR_OLDER_KERAS, last=(1, 13)),
        "object has no attribute '{metrics_tensors|_BACKEND|image_dim_ordering|set_image_dim_ordering}'",
        "module 'keras.backend' has no attribute '{tf|_BACKEND}'",
        "cannot import name 'tf' from 'keras.backend'",
        "add_weight() got multiple values for argument 'name'",
        "_local' object has no attribute 'value'",
        from_program=True,
        follows={"tf1-api"},
    ),
    LogRule(
        needing(saved_models.MODEL_FROM_NEWER_KERAS, first=(2, 10)),
        "Unknown initializer: GlorotUniform",
        "Unknown layer: {Functional|layers|name}",
        "{Unrecognized keyword arguments|unexpected keyword argument}…'{ragged|reduction}'",
        "Keyword argument not understood:{'|}, '{data_format|groups|keepdims|interpolation|synchronized}'",
        from_program=True,
    ),
    # Such a package chooses its Keras itself, whatever the program imports.
    LogRule(keras.MADE_FOR_ANOTHER_KERAS, "Could not interpret optimizer identifier:{',|} <keras_", from_program=True),
    LogRule(
        _two_kerases,
        "object has no attribute '{_in_multi_worker_mode|_implements_train_batch_hooks|_get_distribution_strategy}'",
        "The added layer must be an instance of class Layer. {Found|Received: layer=}{:|} <{!class|function|__main__}",
        "'tuple' object has no attribute 'layer'",
        "Expected model argument to be a Model instance, got ', <{keras|tensorflow}",
        "a valid Keras Model instance. Received: <{tf_keras|tensorflow.python.keras}",
        "'tuple' object has no attribute '_keras_shape'",
        "Could not interpret optimizer identifier:{',|} <{tensorflow|keras.|tf_keras}",
        from_program=True,
        follows={"tf1-api"},
    ),
    LogRule(
        _KERAS,
        "{No module named|' from|AttributeError: module} '{tensorflow.|tensorflow.python.|}keras{.|_|' (|' has}",
        needs=IMPORTING_EITHER,
        follows={"tf1-api"},
    ),
    # Private parts are missing when objects of two Keras versions meet.
    LogRule(
        _two_kerases,
        "'{Sequential|Model|Functional}' object has no attribute '_",
        "'{Adam|SGD|RMSprop|Nadam|AdamW}' object has no attribute '{_|build}",
        "'{Node|Tensor|KerasTensor}' object has no attribute '{_keras_|_uses_learning_phase|input_masks}",
        "keras{/|}backend{/|}tensorflow_backend.py……AttributeError: module 'tensorflow",
        guess=True,
        from_program=True,
        follows={"tf1-api"},
    ),
    # A saved model holds the arguments of the Keras that saved it. Only Keras 3 refuses a model in these words.
    LogRule(
        keras_2_on_3,
        "Unrecognized keyword arguments passed to",
        "expects 1 input(s), but it received 2 input tensors. Inputs received: [<KerasTensor",
        needs=_REBUILDING_MODEL,
        guess=True,
        from_program=True,
    ),
    LogRule(
        saved_models.MODEL_FROM_ANOTHER_KERAS,
        "__init__() got an unexpected keyword argument '{!name'|trainable'|dtype'}",
        "Keyword argument not understood",
        "Unrecognized keyword arguments",
        needs=_REBUILDING_MODEL,
        guess=True,
        from_program=True,
    ),
    LogRule(
        saved_models.MODEL_FROM_ANOTHER_KERAS,
        "{Key|Index|Attribute|Type|Value}Error:",
        needs=_REBUILDING_MODEL,
        unless=_OWN_LAYER,
        follows={*_PACKAGE_CODES, "tf1-api", "tf-wrong-release", "tf-install-broken", "python-unsupported"},
        guess=True,
        from_program=True,
    ),
    LogRule(
        saved_models.MODEL_FROM_ANOTHER_KERAS,
        "Unrecognized keyword arguments:', dict_keys",
        guess=True,
        from_program=True,
    ),
    LogRule(
        saved_models.MODEL_FROM_ANOTHER_KERAS,
        "ValueError: Improper config format",
        "GRU(reset_after={False|True}) is not compatible with GRU(reset_after=",
        guess=True,
        from_program=True,
    ),
    LogRule(
        saved_models.LAMBDA_FROM_ANOTHER_PYTHON,
        "bad marshal data",
        needs=("in func_load", "load_model"),
        from_program=True,
    ),
)
