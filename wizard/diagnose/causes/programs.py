"""The user's program or saved model: the release that it was made for, its files, and what it asks of the card."""

from wizard.diagnose import cures
from wizard.diagnose.causes import python
from wizard.diagnose.causes.computing import XLA_OFF_SNIPPET
from wizard.diagnose.causes.settings import AT_THE_TOP
from wizard.diagnose.findings import Cause, Snippet
from wizard.i18n import N_, Text

_USE_RELEASE = N_("Use TensorFlow {tensorflow}.")
_ITS_KERAS = N_(
    "TensorFlow {tensorflow} goes with Keras {keras}. If it did not bring that, install keras=={keras} too."
)
_RELEASE = (cures.release("{tensorflow}", for_program=True),)
_RELEASE_OR_OLDER = (cures.release("{tensorflow}", for_program=True, or_older=True),)
_NEEDS_NEWER = N_("This TensorFlow is too old for the program: {name} needs TensorFlow {first} or later.")
_NEEDS_OLDER = N_("This TensorFlow is too new for the program: {name} was removed after TensorFlow {last}.")
_OR_EDIT = N_("Or change the program so that it does without {name}.")
_OR_RELEASE = N_("Or leave the program as it is, and use TensorFlow {tensorflow} with Keras {keras}.")
_SAVE_AGAIN = N_("Or, where the model was made, save only its weights. Build the model here and load those.")
_WHERE_YOU_LOAD = Text(N_("Where you load your model"))
_PRINT_FLAGS = "import tensorflow as tf; print(*tf.sysconfig.get_compile_flags(), *tf.sysconfig.get_link_flags())"

TENSORFLOW_TOO_OLD = Cause(
    "tf-wrong-release",
    "error",
    _NEEDS_NEWER,
    _USE_RELEASE,
    N_("Any release from {first} on will do."),
    _OR_EDIT,
    cure=_RELEASE,
)
TENSORFLOW_TOO_NEW = Cause("tf-wrong-release", "error", _NEEDS_OLDER, _USE_RELEASE, _OR_EDIT, cure=_RELEASE_OR_OLDER)
MODEL_FROM_NEWER_TENSORFLOW = Cause(
    "tf-wrong-release",
    "error",
    N_("This model was saved by a newer TensorFlow than the one that loads it."),
    _USE_RELEASE,
    _SAVE_AGAIN,
    cure=_RELEASE,
)
PRIVATE_NAME_MISSED = Cause(
    "tf-wrong-release",
    "error",
    N_("The program uses {name}, a private part of another TensorFlow release."),
    N_("Run this in your program's folder: the wizard reads which TensorFlow it was written for, and sets that up."),
    N_("If the error is inside another package, update that package."),
    cure=(cures.wizard("project"),),
)
ARGUMENT_OF_OTHER_RELEASE = Cause(
    "tf-wrong-release",
    "error",
    N_("In this TensorFlow, {name} has no argument {argument}. Most often the program is for another release."),
    PRIVATE_NAME_MISSED.fixes[0],
    N_("If you wrote that line yourself, check its spelling."),
    cure=PRIVATE_NAME_MISSED.cure,
)
CALL_OF_OTHER_RELEASE = Cause(
    "tf-wrong-release",
    "error",
    N_("In this TensorFlow, {name} takes other arguments. Most often the program is for another release."),
    *ARGUMENT_OF_OTHER_RELEASE.fixes,
    cure=PRIVATE_NAME_MISSED.cure,
)
NAME_UNLISTED = Cause(
    "tf-wrong-release",
    "error",
    N_("This TensorFlow has no {name}. Most often the program is for another release."),
    *ARGUMENT_OF_OTHER_RELEASE.fixes,
    cure=PRIVATE_NAME_MISSED.cure,
)
PYTHON_ATTRIBUTE_GONE = Cause(
    "tf-wrong-release",
    "error",
    N_("The program uses tf.python, which TensorFlow hides."),
    N_("Delete the line if it only assigns to tf.python. Otherwise write from tensorflow.python import … for it."),
)
BUILT_FOR_OTHER_TENSORFLOW = Cause(
    "tf-wrong-release",
    "error",
    N_("A library of custom operations was compiled for another TensorFlow, or with other compiler flags."),
    N_("Compile it again in this environment, with the flags that this command prints. Put the link flags last."),
    N_("If it came ready-made, use the TensorFlow release that its page names."),
    cure=(cures.command("python", "-c", _PRINT_FLAGS),),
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
WRITTEN_BEFORE_1 = Cause(
    "tf-wrong-release",
    "error",
    N_("This program was written for a TensorFlow from before 1.0."),
    N_("Write {new} in place of {old}."),
)
FLAGS_OF_EARLY_RELEASE = Cause(
    "tf-wrong-release",
    "error",
    N_("This program was written for TensorFlow 1.4 or earlier, whose tf.flags worked differently."),
    N_("In the line that fails, write {new} in place of {old}."),
    N_("Or use TensorFlow 1.4, which the wizard installs only for the processor."),
)
FLAG_OF_NOTEBOOK = Cause(
    "tf-wrong-release",
    "error",
    N_("The program reads flags from the command line, and Jupyter has put one of its own there."),
    N_("Add the snippet, and restart the kernel."),
    snippets=(Snippet(AT_THE_TOP, "import sys\nsys.argv = sys.argv[:1]"),),
)
FLAG_OF_ABSEIL = Cause(
    "tf-wrong-release",
    "error",
    N_("The program defines the flag log_dir, a name that TensorFlow has used itself since 1.14."),
    N_("Rename that flag everywhere in the program, for example to logdir."),
    N_("Or use TensorFlow 1.13."),
)
WRITTEN_FOR_PYTHON_2 = Cause(
    "python-unsupported",
    "error",
    N_("This program was written for Python 2."),
    N_("Let the wizard set up its project. That environment translates its .py files as it runs them."),
    N_("If you wrote that line yourself, write it as Python 3 does, such as print(x) or range(n)."),
    cure=(cures.wizard("project"),),
)
WRITTEN_FOR_PYTHON_312 = Cause(
    "python-unsupported",
    "error",
    N_("This f-string has its own kind of quotes inside its braces, which needs Python 3.12 or later."),
    N_(
        "Use the other kind of quotes inside the braces. For someone else's program, let the wizard set up its project."
    ),
    cure=(cures.wizard("project"),),
)
NUMPY_NAME_REMOVED = Cause(
    "numpy-incompatible",
    "error",
    N_("This program was written for an older NumPy. The installed one does not know {old}."),
    N_("Write {new} in place of {old}."),
    N_("Or run tf-gpu-wizard setup --project . in the program's folder, for the versions that it was written for."),
)
MADE_FOR_OLDER_NUMPY = Cause(
    "numpy-incompatible",
    "error",
    N_("This code needs a NumPy before {numpy}, which this Python or this TensorFlow cannot have."),
    *PRIVATE_NAME_MISSED.fixes,
    cure=PRIVATE_NAME_MISSED.cure,
)
KERAS_TOO_OLD = Cause(
    "keras-incompatible",
    "error",
    N_("This Keras is too old for the program: {name} needs Keras {first_keras} (TensorFlow {first}) or later."),
    _USE_RELEASE,
    _ITS_KERAS,
    cure=_RELEASE,
)
KERAS_TOO_NEW = Cause(
    "keras-incompatible",
    "error",
    N_("This Keras is too new for the program: {name} was removed after Keras {last_keras} (TensorFlow {last})."),
    _USE_RELEASE,
    _ITS_KERAS,
    N_("Or change the import: most such names are now directly in tensorflow.keras.layers, .models or .utils."),
    cure=_RELEASE_OR_OLDER,
)
KERAS_NAME_CHANGED = Cause(
    "keras-incompatible",
    "error",
    N_("This program was written for another Keras. The installed one does not know {old}."),
    N_("Write {new} in place of {old}."),
    _OR_RELEASE,
)
KERAS_NAME_CHANGED_SOMEWHERE = Cause(
    "keras-incompatible",
    "error",
    KERAS_NAME_CHANGED.title,
    N_(
        "Write {new} in place of {old}. If someone else wrote the program, it probably has more such lines. "
        "Then run this in its folder instead: it sets up TensorFlow {tensorflow}, or an older one if that is needed."
    ),
    cure=(cures.wizard("new", "{tensorflow}", cures.HERE, or_older=True),),
)
LEARNING_RATE_IGNORED = Cause(
    "keras-incompatible",
    "warning",
    N_("This Keras ignores lr=, so the model trains at the default rate and not at yours."),
    N_("Write learning_rate= in place of lr=."),
)
KERAS_NAME_MISPLACED = Cause("keras-incompatible", "error", KERAS_NAME_CHANGED.title, KERAS_NAME_CHANGED.fixes[0])
PRIVATE_KERAS_NAME = Cause(
    "keras-incompatible",
    "error",
    KERAS_NAME_CHANGED.title,
    N_(
        "Write {new} in place of {old}. If someone else wrote the program, it probably has more such lines. "
        "Then run this in its folder instead: it sets up the TensorFlow that the project's files ask for."
    ),
    cure=PRIVATE_NAME_MISSED.cure,
)
KERAS_2_ON_3 = Cause(
    "keras-incompatible",
    "error",
    python.KERAS_3.title,
    N_("Install tf-keras, which is Keras 2, and set TF_USE_LEGACY_KERAS=1. Import Keras as tensorflow.keras."),
    N_("Or use TensorFlow 2.15 or earlier."),
    snippets=(Snippet(Text(N_("In place of import keras")), "from tensorflow import keras"),),
    cure=(*python.KERAS_3.cure, cures.wizard("new", "2.15", cures.HERE, or_older=True)),
)
# tf-keras is no help where any file imports keras itself, and brings none of a project's other packages.
PROJECT_FOR_KERAS_2 = Cause(
    "keras-incompatible",
    "error",
    KERAS_2_ON_3.title,
    N_("Use TensorFlow 2.15 or earlier."),
    N_("Or install tf-keras, which is Keras 2, and set TF_USE_LEGACY_KERAS=1. Import Keras as tensorflow.keras."),
    cure=(cures.new_environment("2.15", for_program=True, or_older=True),),
)
MADE_FOR_KERAS_3 = Cause(
    "keras-incompatible",
    "error",
    N_("This program or model was made with Keras 3 (TensorFlow 2.16 or later), but runs on Keras 2."),
    _USE_RELEASE,
    N_("If you have that already, remove TF_USE_LEGACY_KERAS, and import keras in place of tf_keras."),
    cure=_RELEASE,
)
MODEL_FROM_LATER_KERAS_3 = Cause(
    "keras-incompatible",
    "error",
    N_("This model was saved by a newer Keras 3 than the one that loads it."),
    N_("Update Keras to 3.13 or later. That needs Python 3.11 and TensorFlow 2.16, or later ones."),
    _SAVE_AGAIN,
    cure=(cures.install("keras>=3.13"),),
)
MODEL_FROM_NEWER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("This model was saved by a newer Keras than the one that loads it."),
    _USE_RELEASE,
    N_("Load it with tensorflow.keras, not with a separate keras package."),
    _SAVE_AGAIN,
    cure=_RELEASE,
)
MODEL_FROM_ANOTHER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("Keras could not rebuild this saved model. Most often another version of Keras saved it."),
    N_("Run this in the model's folder: the wizard reads which Keras saved it, and sets that one up."),
    _SAVE_AGAIN,
    cure=(cures.wizard("project"),),
)
MADE_FOR_ANOTHER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("Keras refuses this program or model. Most often it was made for another version of Keras."),
    PRIVATE_NAME_MISSED.fixes[0],
    cure=PRIVATE_NAME_MISSED.cure,
)
MADE_FOR_LATER_TENSORFLOW = Cause(
    "tf-wrong-release",
    "error",
    N_("This program was made for TensorFlow {first} or later."),
    _USE_RELEASE,
    cure=_RELEASE,
)
LITE_CONVERTER_FAILS = Cause(
    "tf-wrong-release",
    "error",
    N_("The TensorFlow Lite converter of TensorFlow 2.16 crashes on models of Keras 3."),
    _USE_RELEASE,
    N_("Any release from {first} on will do."),
    cure=_RELEASE,
)
PATH_WITH_OTHER_LETTERS = Cause(
    "non-ascii-path",
    "error",
    N_("TensorFlow could not use a file or folder. Most often its path has letters that are not English."),
    N_("Move your program and its data to a folder such as C:\\work, and use only English letters in their names."),
    N_("If the path is plain already, check that the file is there."),
)
IMPORT_ORDER_CRASHES = Cause(
    "package-conflict",
    "error",
    N_("TensorFlow 2.12 and 2.13 crash some packages, such as PyTorch, that are imported after them."),
    N_("Import the other package first, at the very top of your program."),
    N_("Or use another release of TensorFlow."),
)
SAFETENSORS_REFUSED = Cause(
    "package-conflict",
    "error",
    N_("This version of transformers cannot load PyTorch's safetensors files into a TensorFlow model."),
    N_("Pass use_safetensors=False to from_pretrained."),
)
CLASS_WEIGHT_IS_NO_DICT = Cause(
    "keras-incompatible",
    "error",
    N_("Since TensorFlow 2.2, class_weight must be a dictionary."),
    N_("Write class_weight=dict(enumerate(weights)), with the name of your array in place of weights."),
)
SESSION_OF_OTHER_THREAD = Cause(
    "keras-incompatible",
    "error",
    N_("The model was loaded in one thread and is used in another, which this Keras does not allow."),
    N_("Use the model in the thread that loaded it. With Flask, write app.run(threaded=False, debug=False)."),
)
FILE_SYSTEM_IN_IO = Cause(
    "tf-install-broken",
    "error",
    N_("Since version 2.6, TensorFlow reads such addresses only with the package tensorflow-io."),
    N_("Install it, and write import tensorflow_io at the top of your program. On Windows, copy the files to the PC."),
    cure=(cures.add("tensorflow-io"),),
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
MADE_FOR_OLDER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("This program or model was made for Keras {last_keras} (TensorFlow {last}) or earlier."),
    _USE_RELEASE,
    _ITS_KERAS,
    cure=_RELEASE_OR_OLDER,
)
NO_KERAS_IN_TENSORFLOW = Cause(
    "keras-incompatible",
    "error",
    N_("This TensorFlow has no tensorflow.keras: it is very old, or damaged."),
    N_("Let the wizard set up a new environment, with the Python and TensorFlow that suit this PC."),
    cure=(cures.new_environment(),),
)
TWO_KERASES = Cause(
    "keras-incompatible",
    "error",
    N_("Parts of two different copies of Keras have met in this program."),
    N_("Import all of Keras from tensorflow.keras, and nothing from keras or tensorflow.python.keras."),
    N_("If another package does the importing, use the TensorFlow that this package asks for."),
)
KERAS_NAME_UNKNOWN = Cause(
    "keras-incompatible",
    "error",
    N_("The program asks for something that the installed Keras does not have."),
    N_("Check the spelling, and import it from tensorflow.keras."),
    N_(
        "Programs from before 2024 need Keras 2, which is in TensorFlow 2.15 and earlier. Keras 3 is in 2.16 and later."
    ),
)
KERAS_NAME_UNLISTED = Cause(
    "keras-incompatible",
    "error",
    KERAS_NAME_UNKNOWN.title,
    PRIVATE_NAME_MISSED.fixes[0],
    *KERAS_NAME_UNKNOWN.fixes,
    cure=PRIVATE_NAME_MISSED.cure,
)
WRITTEN_FOR_KERAS_1 = Cause(
    "keras-incompatible",
    "error",
    N_("This program or model was made for Keras 1, from before 2017."),
    N_("Set up TensorFlow 1.15, and add keras==1.2.2 to it. Then add the program's other packages in the same way."),
    cure=(cures.wizard("new", "1.15").with_packages("keras==1.2.2"),),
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

IN_SOURCE_FOLDER = Cause(
    "module-shadowed",
    "error",
    N_("Python imports TensorFlow's source code from the current folder, in place of the installed TensorFlow."),
    N_("Change to another folder, and start Python from there."),
)
_RENAME = N_("Rename your file {name}.py, for example to my_{name}.py.")
_RENAME_CURE = (cures.rename("{name}.py", "my_{name}.py"),)
FILE_SHADOWS = Cause(
    "module-shadowed",
    "error",
    N_("Python imports your own file {name}.py in place of the real {name}."),
    _RENAME,
    cure=_RENAME_CURE,
)
FOLDER_SHADOWS = Cause(
    "module-shadowed",
    "error",
    N_("Python imports your own folder {name} in place of the real {name}."),
    N_("Rename your folder {name}, for example to my_{name}, and change the lines that import from it."),
    cure=(cures.rename("{name}", "my_{name}"),),
)
FILE_PROBABLY_SHADOWS = Cause(
    "module-shadowed",
    "error",
    N_("Python did not get the real {name}. Most often a file of yours is called {name}.py."),
    _RENAME,
    N_("If you have no such file or folder, restart Python or the notebook, then install {name} again."),
    cure=_RENAME_CURE,
)

XLA_CANNOT_COMPILE = Cause(
    "xla-failed",
    "error",
    N_("XLA, TensorFlow's compiler, cannot compile this model. Keras 3 turns XLA on when it finds a card."),
    N_("Turn off XLA for your model: pass jit_compile=False to model.compile."),
    N_("Also remove jit_compile=True from any tf.function, and the variable TF_XLA_FLAGS if you have set it."),
    snippets=(XLA_OFF_SNIPPET,),
)
SLOW_RECURRENT_LAYER = Cause(
    "rnn-without-cudnn",
    "warning",
    N_("An LSTM or GRU layer has settings that cuDNN cannot run, so it trains several times more slowly."),
    N_(
        "Leave activation, recurrent_activation, recurrent_dropout, unroll, use_bias and reset_after at their defaults."
    ),
    N_("If the model needs those settings, there is nothing to do: its results are right."),
    snippets=(Snippet(Text(N_("A layer that cuDNN can run")), "tf.keras.layers.LSTM(64, dropout=0.2)"),),
)
NOT_IN_TF1_MODE = Cause(
    "tf1-api",
    "error",
    N_("The program uses a part of TensorFlow 1 that TensorFlow 1 mode lacks."),
    N_("Run it on the processor, with TensorFlow 1 itself."),
    N_("Or, to stay on the card, change the program so that it does without that part."),
    cure=(cures.wizard("processor", project=cures.HERE),),
)
