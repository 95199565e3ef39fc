"""A program that was written for another Keras."""

from wizard.diagnose import cures
from wizard.diagnose.causes import python
from wizard.diagnose.causes.programs import PRIVATE_NAME_MISSED, TO_RELEASE, TO_RELEASE_OR_OLDER, USE_RELEASE
from wizard.diagnose.findings import Cause, Snippet
from wizard.i18n import N_, Text

_ITS_KERAS = N_(
    "TensorFlow {tensorflow} goes with Keras {keras}. If it did not bring that, install keras=={keras} too."
)
_OR_RELEASE = N_("Or leave the program as it is, and use TensorFlow {tensorflow} with Keras {keras}.")
OTHER_BACKEND = Cause(
    "keras-incompatible",
    "error",
    N_("Keras is set to compute with something other than TensorFlow, and cannot load that."),
    N_(
        "Write this before the program imports Keras, in place of any line that sets it: "
        'import os; os.environ["KERAS_BACKEND"] = "tensorflow"'
    ),
)
KERAS_TOO_OLD = Cause(
    "keras-incompatible",
    "error",
    N_("This Keras is too old for the program: {name} needs Keras {first_keras} (TensorFlow {first}) or later."),
    USE_RELEASE,
    _ITS_KERAS,
    cure=TO_RELEASE,
)
KERAS_3_TOO_OLD = Cause(
    "keras-incompatible",
    "error",
    KERAS_TOO_OLD.title,
    N_("Update Keras to {first_keras}. Your TensorFlow can stay."),
    cure=(cures.install("keras=={first_keras}"),),
)
KERAS_TOO_NEW = Cause(
    "keras-incompatible",
    "error",
    N_("This Keras is too new for the program: {name} was removed after Keras {last_keras} (TensorFlow {last})."),
    USE_RELEASE,
    _ITS_KERAS,
    N_("Or change the import: most such names are now directly in tensorflow.keras.layers, .models or .utils."),
    cure=TO_RELEASE_OR_OLDER,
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
FILE_ENDING_CHANGED = Cause(
    "keras-incompatible",
    "error",
    N_("This program was written for another Keras. The installed one needs this file's name to end in {ending}."),
    N_(
        "End the file's name in {ending}, both where it is saved and where it is loaded. "
        "If someone else wrote the program, run this in its folder instead: it sets up TensorFlow {tensorflow}, "
        "or an older one if that is needed."
    ),
    cure=KERAS_NAME_CHANGED_SOMEWHERE.cure,
)
ONLY_THE_EDIT = {
    KERAS_NAME_CHANGED_SOMEWHERE.fixes[0]: KERAS_NAME_CHANGED.fixes[0],
    FILE_ENDING_CHANGED.fixes[0]: N_("End the file's name in {ending}, both where it is saved and where it is loaded."),
}
"""The same fixes without the offer of an older release."""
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
    snippets=(
        Snippet(Text(N_("In place of import keras")), "from tensorflow import keras"),
        Snippet(
            Text(N_("In place of a line that begins: from keras")), "from tensorflow.keras.models import load_model"
        ),
    ),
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
    USE_RELEASE,
    N_("If you have that already, remove TF_USE_LEGACY_KERAS, and import keras in place of tf_keras."),
    cure=TO_RELEASE,
)
HELD_AT_KERAS_2 = Cause(
    "keras-incompatible",
    "error",
    N_("This program or model needs Keras 3, but the variable TF_USE_LEGACY_KERAS turns on Keras 2."),
    N_("Set TF_USE_LEGACY_KERAS to 0."),
    cure=(cures.variable("TF_USE_LEGACY_KERAS", "0"),),
)
MADE_FOR_ANOTHER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("Keras refuses this program or model. Most often it was made for another version of Keras."),
    PRIVATE_NAME_MISSED.fixes[0],
    cure=PRIVATE_NAME_MISSED.cure,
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
MADE_FOR_OLDER_KERAS = Cause(
    "keras-incompatible",
    "error",
    N_("This program or model was made for Keras {last_keras} (TensorFlow {last}) or earlier."),
    USE_RELEASE,
    _ITS_KERAS,
    cure=TO_RELEASE_OR_OLDER,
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
