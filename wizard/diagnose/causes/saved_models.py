"""A saved model that this TensorFlow, Keras or Python cannot load."""

from wizard.diagnose import cures
from wizard.diagnose.causes import python
from wizard.diagnose.causes.programs import TO_RELEASE, USE_RELEASE
from wizard.diagnose.findings import Cause, Snippet
from wizard.i18n import N_, Text

_SAVE_AGAIN = N_("Or, where the model was made, save only its weights. Build the model here and load those.")
_WHERE_YOU_LOAD = Text(N_("Where you load your model"))
MODEL_FROM_NEWER_TENSORFLOW = Cause(
    "tf-wrong-release",
    "error",
    N_("This model was saved by a newer TensorFlow than the one that loads it."),
    USE_RELEASE,
    _SAVE_AGAIN,
    cure=TO_RELEASE,
)
OPERATIONS_MISSING = Cause(
    "tf-install-broken",
    "error",
    N_("This model has operations from {name}, which the program has not imported."),
    N_("Install {name}, and write import {module} above the line that loads the model."),
    cure=(cures.companion("{name}"),),
)
LAYER_OF_HUB = Cause(
    "keras-incompatible",
    "error",
    N_("This model has a layer from tensorflow-hub, which Keras does not know by itself."),
    N_("Import tensorflow_hub as hub, and name the layer when you load the model."),
    N_("With TensorFlow 2.16 or later, also install tf-keras and set TF_USE_LEGACY_KERAS=1."),
    snippets=(
        Snippet(
            _WHERE_YOU_LOAD, 'tf.keras.models.load_model("model.h5", custom_objects={"KerasLayer": hub.KerasLayer})'
        ),
    ),
)
CONTRIB_OPERATIONS_MISSING = Cause(
    "tf1-api",
    "error",
    N_(
        "This model has operations from tf.contrib, which exists only in TensorFlow 1 and loads each part on first use."
    ),
    N_("In TensorFlow 1, import their part above the line that loads the model, such as tensorflow.contrib.rnn."),
    python.WRITTEN_FOR_1.fixes[1],
    snippets=(Snippet(_WHERE_YOU_LOAD, "from tensorflow.contrib import image, resampler, rnn, seq2seq"),),
)
MODEL_FROM_LATER_KERAS_3 = Cause(
    "keras-incompatible",
    "error",
    N_("This model was saved by a newer Keras 3 than the one that loads it."),
    N_("Update Keras to 3.13 or later. That needs Python 3.11 and TensorFlow 2.16, or later ones."),
    _SAVE_AGAIN,
    cure=(cures.install("keras>=3.13"),),
)
MODEL_FROM_EARLY_KERAS_3 = Cause(
    "keras-incompatible",
    "error",
    N_("This model was saved by an early Keras 3, and Keras 3.16 and later refuse one of its names."),
    N_("Go back to Keras 3.15."),
    _SAVE_AGAIN,
    cure=(cures.install("keras<3.16"),),
)
MODEL_FROM_NEWER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("This model was saved by a newer Keras than the one that loads it."),
    USE_RELEASE,
    N_("Load it with tensorflow.keras, not with a separate keras package."),
    _SAVE_AGAIN,
    cure=TO_RELEASE,
)
MODEL_FROM_ANOTHER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("Keras could not rebuild this saved model. Most often another version of Keras saved it."),
    N_("Run this in the model's folder: the wizard reads which Keras saved it, and sets that one up."),
    _SAVE_AGAIN,
    cure=(cures.wizard("project"),),
)
SAFETENSORS_REFUSED = Cause(
    "package-conflict",
    "error",
    N_("This version of transformers cannot load PyTorch's safetensors files into a TensorFlow model."),
    N_("Pass use_safetensors=False to from_pretrained."),
)
NOT_A_KERAS_MODEL = Cause(
    "keras-incompatible",
    "error",
    N_("This is a SavedModel of plain TensorFlow, and the program uses it as a Keras model."),
    N_("Call it as in the snippet, in place of load_model and predict."),
    snippets=(
        Snippet(
            _WHERE_YOU_LOAD,
            'model = tf.saved_model.load("my_model")\noutputs = model.signatures["serving_default"](tf.constant(x))',
        ),
    ),
)
LAMBDA_LACKS_NAME = Cause(
    "keras-incompatible",
    "error",
    N_("A Lambda layer in this model uses a name that was not saved with it."),
    N_("Give that name in custom_objects when you load the model."),
    snippets=(
        Snippet(_WHERE_YOU_LOAD, 'keras.models.load_model("model.h5", custom_objects={"K": keras.backend, "tf": tf})'),
    ),
)
LAMBDA_NOT_TRUSTED = Cause(
    "keras-incompatible",
    "error",
    N_("This model holds Python code, which Keras no longer runs without being told to."),
    N_("If you trust whoever made the file, load it with safe_mode=False. It can then run any code on your PC."),
    snippets=(Snippet(_WHERE_YOU_LOAD, 'keras.models.load_model("model.keras", safe_mode=False)'),),
)
LAMBDA_FROM_ANOTHER_PYTHON = Cause(
    "python-unsupported",
    "error",
    N_("This model has a Lambda layer, which loads only in the version of Python that saved it."),
    N_("Run this in the model's folder: the wizard reads which Python saved it, and sets that one up."),
    _SAVE_AGAIN,
    cure=(cures.wizard("project"),),
)
OLD_LOSS_IN_MODEL = Cause(
    "keras-incompatible",
    "error",
    N_("Keras 3 cannot read the loss or metrics in this .h5 model file, as Keras 2 could."),
    N_("Load the model with compile=False. To train it further, call model.compile afterwards."),
    snippets=(Snippet(_WHERE_YOU_LOAD, 'keras.models.load_model("model.h5", compile=False)'),),
)
OPTIMIZER_FROM_OTHER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("This model's optimizer was saved by another version of Keras."),
    *OLD_LOSS_IN_MODEL.fixes,
    snippets=OLD_LOSS_IN_MODEL.snippets,
)
