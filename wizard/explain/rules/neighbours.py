"""Packages that are used with TensorFlow and fail beside one another, whatever TensorFlow's release."""

from wizard.diagnose.causes import neighbours, programs, python, saved_models
from wizard.explain.rules.other_releases import needing
from wizard.explain.rules.rule import LogRule

_TOO_NEW = {
    "'super' object has no attribute '__sklearn_tags__'": ("scikit-learn", "<1.6"),
    "urllib3 v2{.0|} only supports OpenSSL 1.1.1+": ("urllib3", "<2"),
    "cannot import name 'CloudPickler' from 'cloudpickle.cloudpickle'": ("cloudpickle", "<1.5"),
    "No module named 'onnx.mapping'": ("onnx", "<1.19"),
    "module 'cv2' has no attribute '{CascadeClassifier|HOGDescriptor}'": ("opencv-python", "<5"),
    "module 'cv2.dnn' has no attribute 'readNetFrom{Caffe|Darknet|Tensorflow|Torch}'": ("opencv-python", "<5"),
    "MlflowException: The filesystem tracking backend…is in maintenance mode": ("mlflow", "<3.13"),
    "'EntryPoints' object has no attribute 'get'": ("importlib-metadata", "<5"),
    "module 'distutils' has no attribute 'version'": ("setuptools", "<59.6"),
    "No module named 'wandb.keras'": ("wandb", "<0.17"),
    "pytype_aval_mappings was deprecated in JAX": ("jax", "<0.7"),
}
"""Each message, with the package that has outgrown its user and the versions of it that have not."""
_REPLACED = {
    "Arg specs do not match: original=FullArgSpec(": "tensorflow-probability",
    "linalg.linear_operator{_util|}' has no attribute": "tensorflow-probability",
    "Message type 'tensorflow_datasets.{name}' has no field named": "tensorflow-datasets",
    "TensorFlow Decision Forests {version} is compatible with the following TensorFlow": "tensorflow-decision-forests",
    "cannot import name 'shape_poly' from 'jax.experimental.jax2tf'": "tensorflowjs",
    "No module named 'kerastuner.": "keras-tuner",
    "unable to open file: libtensorflow_io": "tensorflow-io",
    "Invalid name: Addons>": "tensorflow-addons",
    "Could not interpret metric identifier: loss": "scikeras",
}
"""Messages that only one companion causes, so that no traceback is needed to name it."""
_UPDATED = {
    "{import resource|as tfds} ModuleNotFoundError: No module named 'resource'": "tensorflow-datasets",
    "cannot import name 'array_record_module' from 'array_record": "tensorflow-datasets",
    "backprop' has no attribute '_record_gradient'": "shap",
}
_LOOKS_LIKE = {"tf-wrong-release", "keras-incompatible"}

RULES = (
    *(
        LogRule(python.COMPANION_TOO_NEW(name=name, requirement=name + versions), phrase, from_program=True)
        for phrase, (name, versions) in _TOO_NEW.items()
    ),
    *(
        LogRule(neighbours.COMPANION_MISMATCH(name=name), phrase, from_program=True)
        for phrase, name in _REPLACED.items()
    ),
    *(
        LogRule(neighbours.DEPENDENCY_TOO_OLD(name=name), phrase, from_program=True)
        for phrase, name in _UPDATED.items()
    ),
    LogRule(neighbours.ASYNC_FLASK(name="asgiref"), "Install Flask with the 'async' extra", from_program=True),
    LogRule(neighbours.OLD_MEDIAPIPE, "module 'mediapipe' has no attribute 'solutions'", from_program=True),
    LogRule(
        neighbours.PACKAGE_TOO_OLD(name="transformers", requirement="transformers>=4.39,<5"),
        "Failed to import transformers.{module} because of…No module named 'keras.{engine|__internal__|saving}",
        disproves=_LOOKS_LIKE,
        from_program=True,
    ),
    LogRule(
        neighbours.PACKAGE_TOO_OLD(name="efficientnet", requirement="efficientnet>=1.1.1"),
        "init_keras_custom_objects……module 'keras.utils' has no attribute 'generic_utils'",
        disproves=_LOOKS_LIKE,
        from_program=True,
    ),
    LogRule(
        neighbours.DEPENDENCY_MISSING(name="imghdr", requirement="standard-imghdr"),
        "No module named 'imghdr'",
        needs=("tensorboard",),
        from_program=True,
    ),
    LogRule(
        neighbours.COMPANION_MISSING(name="tensorflow-text"),
        "requires {the |}{tensorflow and |}tensorflow-text",
        needs=("ImportError",),
        from_program=True,
    ),
    LogRule(
        programs.FILE_SYSTEM_IN_IO,
        "File system scheme '{s3|hdfs|az}' not implemented",
        from_program=True,
    ),
    LogRule(
        needing(programs.TENSORFLOW_TOO_NEW, last=(2, 10), name="nest.is_sequence"),
        "cannot import name 'is_sequence' from 'tensorflow.python.util.nest'",
        from_program=True,
    ),
    LogRule(
        needing(programs.TENSORFLOW_TOO_NEW, last=(2, 13), name="control_flow_ops.case"),
        "module 'tensorflow.python.ops.control_flow_ops' has no attribute 'case'",
        from_program=True,
    ),
    LogRule(neighbours.TWO_INTERPRETERS, "type 'InterpreterWrapper' is already registered", from_program=True),
    LogRule(
        neighbours.LITE_SUPPORT_CLASHES,
        "cannot initialize type 'StatusCode': an object with that name is already defined",
        guess=True,
        from_program=True,
    ),
    LogRule(
        neighbours.HOROVOD_FOR_OTHER_TENSORFLOW,
        "Extension horovod.tensorflow has not been built",
        "HorovodVersionMismatchError: Framework tensorflow",
        from_program=True,
    ),
    LogRule(programs.IMPORT_ORDER_CRASHES, "random_device could not be read", guess=True, from_program=True),
    LogRule(saved_models.SAFETENSORS_REFUSED, "'builtins.safe_open' object is not iterable", from_program=True),
    LogRule(
        neighbours.TORCH_LOST_ITS_LIBRARIES,
        "libtorch_cuda.so: undefined symbol: nccl",
        guess=True,
        from_program=True,
    ),
    LogRule(
        neighbours.NEIGHBOUR_BROKEN(name="charset-normalizer"),
        "module 'charset_normalizer' has no attribute 'md__mypyc'",
    ),
    LogRule(
        neighbours.TWO_OPENMPS,
        "Initializing libiomp5{module}, but found libiomp5",
        from_program=True,
    ),
)
