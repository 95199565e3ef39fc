"""The first fix names real versions, and its commands do what it says."""

import json
import re

import pytest

from tests.explain.logs import (
    CARD,
    CAUSES,
    CUDNN_CLASH,
    NO_DEVICE,
    NOISE,
    answer,
    explained,
    logged,
    not_loaded,
    problems,
    raised,
    raised_by,
)
from wizard.explain.excerpt import rows_of
from wizard.explain.frames import failing_package
from wizard.explain.situation import situation_in_log
from wizard.plan.advice import advise

TRAINS = "Epoch 1/2\n60/60 [======] - 1s 9ms/step - loss: 0.69\n"
GOOD_RUN = "$ python train.py\n" + NOISE + CARD + TRAINS
LSTM = "Layer lstm will not use cuDNN kernels since it doesn't meet the criteria.\n"
NO_VERSION_CHECK = "ImportError: cannot import name 'runtime_version' from 'google.protobuf'"
NO_ADDONS = "ModuleNotFoundError: No module named 'tensorflow_addons'"
FIRST_WEIGHTS = """  File "/v/site-packages/keras/src/utils/traceback_utils.py", line 124, in error_handler
    raise e.with_traceback(filtered_tb) from None
  File "/v/site-packages/keras/src/backend/tensorflow/random.py", line 39, in uniform
    return tf.random.stateless_uniform(
ResourceExhaustedError: OOM when allocating tensor with shape[150528,4096]"""
CONFLICT = "The conflict is caused by:\n    {}\n    {}\n"


@pytest.fixture
def printed(cli, tmp_path):
    def explain(log):
        (tmp_path / "log").write_text(log, encoding="utf-8")
        return json.loads(cli("explain", tmp_path / "log", "--json")[1])

    return explain


def test_the_shared_cures_come_out_right(shared, printed):
    wrong = []
    for case in map(json.loads, (shared / "cases/cures.jsonl").read_text(encoding="utf-8").splitlines()):
        result = printed(case["log"])
        first = result["findings"][0]
        advice = json.dumps([first[key] for key in ("fix", "other_fixes", "commands", "snippets")])
        if result["verdict"] != "cause" or not re.search(case["advice_matches"], advice, re.IGNORECASE):
            wrong.append(case["id"])
    assert wrong == []


@pytest.mark.parametrize(
    ("log", "title", "cure"),
    [
        ("module 'keras' has no attribute 'ops'", "needs Keras 3 (TensorFlow 2.16)", "--tensorflow 2.21"),
        ("module 'keras.api._v2.keras' has no attribute 'ops'", "tensorflow.keras.ops needs Keras 3", "2.21"),
        ("Unrecognized keyword arguments: ['batch_shape', 'optional']", "made with Keras 3", "2.21"),
        ("No module named 'keras.engine'", "after Keras 2.12.0", "--tensorflow 2.12"),
        (raised("No module named 'keras.engine'"), "after Keras 2.12.0", "2.10"),
        (
            raised_by("from keras.engine.topology import Layer", "No module named 'keras.engine'"),
            "topology",
            "layers.L",
        ),
        ("No module named 'tensorflow.keras.layers.experimental'", "made for Keras 2", "TF_USE_LEGACY_KERAS"),
        ("cannot import name 'Adam' from 'keras.optimizers'", "another Keras", "tensorflow.keras.optimizers.Adam"),
        (
            "cannot import name 'ImageDataGenerator' from 'keras.preprocessing.image'",
            "another Keras",
            "tensorflow.keras.preprocessing.image.ImageDataGenerator",
        ),
        (
            "cannot import name 'pad_sequences' from 'keras.preprocessing.sequence'",
            "another Keras",
            "tensorflow.keras.",
        ),
        ("module 'tensorflow._api.v2.data' has no attribute 'AUTOTUNE'", "needs TensorFlow 2.4 or later", "2.15"),
        ("module 'tensorflow' has no attribute 'estimator'", "after TensorFlow 2.15", "--tensorflow 2.15"),
        (
            "TensorFlow Probability requires TensorFlow version >= 2.18; Detected an installation of version 2.8.4.",
            "another TensorFlow than 2.8",
            "tensorflow-probability==0.16.*",
        ),
        (
            CONFLICT.format("The user requested numpy==2.1.0", "tensorflow 2.17.0 depends on numpy<2.0.0 and >=1.23.5"),
            "TensorFlow 2.17.0 needs numpy<2.0.0,>=1.23.5",
            'pip install "numpy<2.0.0,>=1.23.5"',
        ),
        (
            CONFLICT.format("tensorflow 2.10.1 depends on protobuf<3.20", "onnx 1.16.0 depends on protobuf>=3.20.2"),
            "but onnx needs protobuf>=3.20.2",
            '"tensorflow==2.10.1" "protobuf<3.20" "onnx!=1.16.0"',
        ),
        (
            CONFLICT.format("The user requested numpy==2.1.0", "The user requested (constraint) numpy<2"),
            "allows only numpy<2",
            'pip install "numpy<2"',
        ),
        (
            "Because tensorflow (2.6.0) depends on numpy (>=1.19.2,<1.20.0)\n and a depends on numpy (^1.21), "
            "version solving failed.",
            "needs numpy>=1.19.2,<1.20.0",
            'poetry add "numpy>=1.19.2,<1.20.0"',
        ),
        ("cannot import name 'layers' from 'keras' (/home/a/keras.py)", "own file keras.py", "keras.py my_keras.py"),
        ("OOM when allocating tensor with shape[512,224,224,64]", "batch is too large", "Halve the batch"),
        (
            "device:GPU:0 with 1695 MB memory\nOut of memory while trying to allocate 3.88GiB with allocator",
            "batch is too large",
            "Divide the batch size by 4",
        ),
        (FIRST_WEIGHTS, "while the model was being built", "GlobalAveragePooling2D"),
        (FIRST_WEIGHTS + "\nException encountered when calling GaussianNoise.call()", "batch is too large", "Halve"),
        ("device:GPU:0 with 212 MB memory\nOOM when allocating tensor", "too little free memory", "nvidia-smi"),
        ("module compiled against API version 0xe but this version of numpy is 0xd", "too old", "numpy>=1.20,<1.24"),
        ("cannot import name 'builder' from 'google.protobuf.internal'", "too old", "protobuf==3.20.3"),
        ("Op type not registered 'Addons>Gelu' in binary", "from tensorflow-addons", "import tensorflow_addons"),
        ("ValueError: Unknown layer: Rescaling\nDone", "Rescaling needs Keras 2.6", "--tensorflow 2.15"),
        ("in swig_import_helper\nImportError: DLL load failed: The specified module", "Windows could not", "--repair"),
        (
            CONFLICT.format("hub 0.2.1 depends on wrapt>=1.10", "tensorflow 2.12.0 depends on wrapt<1.15 and >=1.11.0"),
            "another version was asked for",
            'pip install "wrapt<1.15,>=1.11.0"',
        ),
        (NO_DEVICE, "finds no graphics card", "CUDA_VISIBLE_DEVICES"),
        ("Collecting tensorflow\n  Downloading tensorflow-2.15.0.whl (475 MB)\nKilled", "ended pip", "--no-cache-dir"),
    ],
)
def test_the_first_fix_is_exact(printed, log, title, cure):
    first = printed(log)["findings"][0]
    assert title in first["title"]
    assert cure in "\n".join([first["fix"], *first["commands"]])


def test_a_name_that_the_logs_own_release_has_is_not_blamed_on_the_release():
    log = "TensorFlow version: 2.15.0\nAttributeError: module 'tensorflow' has no attribute 'estimator'"
    assert "tf-wrong-release" not in problems(explained(log))


def test_a_warning_becomes_an_error_when_the_program_crashes_after_it():
    warning = logged("W", "Can't find ptxas binary in ${CUDA_DIR}/bin.")
    assert answer(explained(warning))[2] == [("ptxas-missing", "warning")]
    assert answer(explained(warning + "Aborted (core dumped)"))[2] == [("ptxas-missing", "error")]


@pytest.mark.parametrize(("code", "log"), CAUSES, ids=[code for code, _log in CAUSES])
def test_a_good_run_after_a_failed_one_decides(code, log):
    explanation = explained(f"{log}\n{GOOD_RUN}")
    assert (explanation.verdict, problems(explanation)) == ("fine", [])


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        (GOOD_RUN + CUDNN_CLASH, ["cudnn-version"]),
        (CUDNN_CLASH + NOISE + CARD, ["cudnn-version"]),  # listing the card does not show that cuDNN works
        (not_loaded("cudart64_110.dll") + NOISE + TRAINS, ["cuda-missing"]),  # one run, on the processor
        (CARD + LSTM + TRAINS, ["rnn-without-cudnn"]),
        (CUDNN_CLASH + NOISE + CARD + LSTM + TRAINS, ["rnn-without-cudnn"]),
        (raised("No module named 'tensorflow'") + "$ python train.py\n" + CUDNN_CLASH, ["cudnn-version"]),
        (TRAINS * 100 + CUDNN_CLASH * 100 + GOOD_RUN, []),
    ],
    ids=range(7),
)
def test_only_a_later_run_that_got_further_clears_a_fault(log, expected):
    assert problems(explained(log)) == expected


def test_the_last_run_is_marked_at_its_own_lines():
    explanation = explained(CUDNN_CLASH + GOOD_RUN)
    assert [row.line for row in rows_of(explanation) if row.role == "good"] == [5]
    assert "earlier run" in str(explanation.advice)


@pytest.mark.parametrize("quote", ["&#039;", "&rsquo;", "&#x27;", "&quot;"])
def test_text_from_a_web_page_reads_as_the_plain_log(quote):
    log = "AttributeError: module 'tensorflow' has no attribute 'ConfigProto'"
    assert answer(explained(log.replace("'", quote))) == answer(explained(log))


def failing_in(package, error):
    return (
        f'Traceback (most recent call last):\n  File "/env/site-packages/{package}/a.py", line 9, in <module>\n{error}'
    )


@pytest.mark.parametrize(
    ("log", "commands"),
    [
        (
            "TensorFlow version: 2.9.1\n" + failing_in("tensorflow_addons", "No module named 'tensorflow.python.x'"),
            ['python -m pip install "tensorflow-addons==0.19.*"'],
        ),
        (
            failing_in("tensorflow_hub", "AttributeError: module 'tensorflow' has no attribute 'estimator'"),
            ["python -m pip uninstall -y tensorflow-hub", "tf-gpu-wizard add --python python tensorflow-hub"],
        ),
        (
            failing_in("another", "AttributeError: module 'tensorflow' has no attribute 'estimator'"),
            ["tf-gpu-wizard setup --tensorflow 2.15 --project . --or-older"],
        ),
        (failing_in("keras", "No module named 'pasta'"), ["python -m pip install google-pasta"]),
        (
            "'Model' object has no attribute 'loss_functions'",
            ["tf-gpu-wizard setup --tensorflow 2.1 --project . --or-older"],
        ),
        ("No module named 'keras.wrappers'", ["tf-gpu-wizard setup --tensorflow 2.12 --project . --or-older"]),
        (not_loaded("cudart64_101.dll"), ["tf-gpu-wizard setup --repair python"]),
        (
            failing_in("tensorflow_metadata", NO_VERSION_CHECK),
            ["python -m pip uninstall -y tensorflow-metadata", "tf-gpu-wizard add --python python tensorflow-metadata"],
        ),
        (failing_in("tensorflow", NO_VERSION_CHECK), ['python -m pip install "protobuf>=5.28"']),
        (raised(NO_VERSION_CHECK, "/project/labels_pb2.py"), []),
        ("TensorFlow version: 2.14.0\n" + NO_ADDONS, ["tf-gpu-wizard add --python python tensorflow-addons"]),
        ("TensorFlow version: 2.17.0\n" + NO_ADDONS, ["tf-gpu-wizard setup --tensorflow 2.15 --project . --or-older"]),
        (
            raised(NO_ADDONS, "/usr/lib/python3.8/runpy.py"),
            ["tf-gpu-wizard add --python python tensorflow-addons"],
        ),
    ],
    ids=range(13),
)
def test_the_commands_depend_on_whose_code_failed(printed, log, commands):
    assert printed(log)["findings"][0]["commands"] == commands


@pytest.mark.parametrize(
    ("facts", "fitting"),
    [("", "tf-gpu-wizard setup --repair python"), ("TensorFlow version: 2.10.1\n", '"tensorflow==2.10.*"')],
)
def test_a_damaged_package_is_written_again_before_its_version_is_fitted(printed, facts, fitting):
    first = printed(facts + "ModuleNotFoundError: No module named 'google.protobuf'")["findings"][0]
    rewriting, repairing = first["commands"]
    assert rewriting == "python -m pip install --force-reinstall --no-deps protobuf"
    assert fitting in repairing
    assert first["wizard_command"] is None  # a repair alone would change nothing


def test_only_a_known_package_is_offered_for_a_missing_module(printed):
    assert (
        printed("ModuleNotFoundError: No module named 'cv2'")["advice"]
        .splitlines()[0]
        .endswith("add --python python opencv-python")
    )
    assert "add" not in printed("ModuleNotFoundError: No module named 'my_helpers'")["advice"]


def test_a_log_that_does_not_fit_into_memory_is_refused(cli, tmp_path, monkeypatch):
    def without_memory(*_arguments):
        raise MemoryError

    (tmp_path / "log").write_text(CUDNN_CLASH)
    monkeypatch.setattr("wizard.explain.matcher.squeeze", without_memory)
    status, _printed, complaint = cli("explain", tmp_path / "log")
    assert status == 2
    assert "too little free memory" in complaint


def test_keras_3_is_not_taken_for_keras_2_when_it_finds_no_weights():
    missing = "Layer 'dense' expected 2 variables, but received 0 variables during loading."
    on_keras_2 = explained(f"in load_weights\nValueError: {missing}").findings[0]
    on_keras_3 = explained(f"in load_weights\nValueError: 2 objects could not be loaded:\n{missing}").findings[0]
    assert "runs on Keras 2" in str(on_keras_2.title)
    assert "another version of Keras saved it" in str(on_keras_3.title)
    assert explained(f"in load_model\nValueError: {missing}").findings[0].title == on_keras_3.title


@pytest.mark.parametrize(
    ("file", "error", "is_doubted"),
    [
        ("/env/site-packages/keras/src/layer.py", "ValueError: the layer is not built", True),
        ("/env/site-packages/hydra/main.py", "ValueError: config_path is not supported", True),
        ("/env/site-packages/pandas/io/common.py", "FileNotFoundError: train.csv", False),
        ("/env/site-packages/tensorflow/python/ops.py", "ValueError: Dimensions must be equal", False),
        ("train.py", "AttributeError: module 'scipy.misc' has no attribute 'imread'", True),
        ("train.py", "ValueError: the layer is not built", False),
    ],
)
def test_an_unknown_error_may_come_from_another_version_of_a_package(file, error, is_doubted):
    explanation = explained(f'File "{file}", line 9, in build\n{error}')
    assert (explanation.verdict, explanation.suggests_project) == ("unrelated", is_doubted)


@pytest.mark.parametrize(
    "error",
    [
        "from keras.src.legacy.backend import int_shape\nModuleNotFoundError: No module named 'keras.src.legacy'",
        "from keras.layers.core import Dense\nModuleNotFoundError: No module named 'keras.layers.core'",
    ],
)
@pytest.mark.parametrize(("file", "is_an_edit"), [("/env/site-packages/zoo/net.py", False), ("train.py", True)])
def test_nobody_is_told_to_edit_an_installed_package(error, file, is_an_edit):
    first = explained(f'File "{file}", line 2, in <module>\n{error}').findings[0]
    assert (first.code, str(first.fixes[0]).startswith("Write ")) == ("keras-incompatible", is_an_edit)


def test_two_packages_that_refuse_one_version_are_not_set_against_each_other():
    said = "{} requires protobuf<5,>=3.20.3, but you have protobuf 3.20.0 which is incompatible.\n"
    title = str(explained(said.format("tensorflow 2.12.0") + said.format("onnx 1.14.0")).findings[0].title)
    assert ("protobuf" in title, "onnx" in title) == (True, False)


def test_a_list_of_versions_that_ends_in_2019_blames_pip():
    log = "satisfies the requirement tensorflow==2.3.0 (from versions: 1.14.0, 2.0.0a0, 2.0.0b0, 2.0.0b1)"
    assert "pip is too old" in str(explained(log).headline)


@pytest.mark.parametrize("path", [r"tensorflow_hub\__init__.py", r"tensorflow\_hub\\_\_init\_\_.py"])
def test_a_windows_path_names_its_package_with_or_without_markdown(path):
    assert failing_package(rf'File "C:\env\Lib\site-packages\{path}", line 9, in <module>') == "tensorflow_hub"


NO_ALIAS = "AttributeError: module 'numpy' has no attribute 'int'."
NO_INF = "AttributeError: `np.Inf` was removed in the NumPy 2.0 release. Use `np.inf` instead."
OLD_DESCRIPTORS = "TypeError: Descriptors cannot be created directly."


def in_python(python, package, error):
    return raised(error, f"/env/lib/python{python}/site-packages/{package}/a.py")


@pytest.mark.parametrize(
    ("log", "cure"),
    [
        (raised(NO_ALIAS), "Write int in place of np.int."),
        (raised(NO_INF), "Write np.inf in place of np.Inf."),
        ("TensorFlow version: 2.10.1\n" + raised(NO_ALIAS), '"numpy<1.24"'),
        (in_python("3.11", "zoo", NO_ALIAS), '"numpy<1.24"'),
        (in_python("3.12", "zoo", NO_ALIAS), "setup --project ."),
        (in_python("3.12", "tensorflowjs", NO_ALIAS), "add --python python tensorflowjs"),
        (in_python("3.12", "zoo", NO_INF), '"numpy<2"'),
        (in_python("3.13", "zoo", NO_INF), "setup --project ."),
        (in_python("3.10", "tensorflow", OLD_DESCRIPTORS), '"protobuf<3.20"'),
        (in_python("3.7", "zoo", OLD_DESCRIPTORS), '"protobuf<3.20"'),
        (in_python("3.12", "zoo", OLD_DESCRIPTORS), "PROTOCOL_BUFFERS_PYTHON_IMPLEMENTATION=python"),
    ],
    ids=range(11),
)
def test_an_older_package_is_offered_only_where_python_and_tensorflow_can_have_it(printed, log, cure):
    first = printed(log)["findings"][0]
    assert cure in " ".join([first["fix"], *first["commands"]])


def test_a_name_that_every_release_for_the_logs_python_has_is_not_blamed_on_the_release():
    log = in_python("3.10", "zoo", "ModuleNotFoundError: No module named 'tensorflow.compat'")
    assert problems(explained(log)) == ["tf-install-broken"]


def test_a_slip_is_not_blamed_on_the_set_up(printed):
    assert printed(raised("AttributeError: module 'tensorflow' has no attribute 'variable'"))["verdict"] == "unrelated"
    slip = printed(raised("AttributeError: module 'keras._tf_keras.keras' has no attribute 'applcations'"))
    assert slip["findings"][0]["fix"].startswith("Check the spelling")


@pytest.mark.parametrize(
    "log",
    [
        not_loaded("libcudart.so.11.0") + raised("ImportError: cannot import name 'joblib' from 'sklearn.externals'"),
        raised("ModuleNotFoundError: No module named 'scipy.sparse.linalg.eigen.arpack'"),
        "ERROR: No matching distribution found for opencv-python==4.1.1.26",
    ],
)
def test_another_packages_version_is_not_blamed_on_tensorflow_but_has_a_way_out(log):
    explanation = explained(log)
    assert explanation.verdict != "cause"
    assert str(explanation.advice).endswith("tf-gpu-wizard setup --project .")


def test_python_2_has_one_command_and_a_button():
    explanation = explained("SyntaxError: Missing parentheses in call to 'print'. Did you mean print(...)?")
    (finding,) = advise(explanation.findings, situation_in_log(explanation))
    assert (finding.advice.wizard_command, finding.advice.task.kind) == ("tf-gpu-wizard setup --project .", "project")


def test_mixed_tabs_lead_to_the_projects_environment():
    assert explained("TabError: inconsistent use of tabs and spaces in indentation").suggests_project


@pytest.mark.parametrize(("files", "start"), [(["a.py"], "add"), (["a.py", "model.py"], "setup --project .")])
def test_a_missing_companion_gets_the_whole_project_where_the_program_has_several_files(files, start):
    frames = "".join(f'  File "{name}", line 1, in <module>\n' for name in files)
    error = "ModuleNotFoundError: No module named 'keras_tuner'"
    explanation = explained(f"Traceback (most recent call last):\n{frames}{error}")
    (finding,) = advise(explanation.findings, situation_in_log(explanation))
    assert finding.advice.wizard_command.startswith(f"tf-gpu-wizard {start}")


def test_a_name_that_another_package_lacks_is_not_blamed_on_a_warning_about_cuda():
    warning = "Could not load dynamic library 'libcudart.so.11.0'; dlerror: libcudart.so.11.0: cannot open"
    error = "File \"a.py\", line 2, in <module>\nImportError: cannot import name 'score' from 'rare' (unknown location)"
    explanation = explained(f"{warning}\nTraceback (most recent call last):\n{error}")
    assert (explanation.verdict, explanation.suggests_project) == ("unrelated", True)


def test_a_list_that_pip_cannot_read_leads_to_the_projects_environment():
    log = "ERROR: Invalid requirement: 'opencv-python=4.1.1' (from line 7 of requirements.txt)"
    assert explained(log).suggests_project


def test_a_missing_program_of_python_m_gets_its_package():
    assert "add --python python streamlit" in str(explained("/env/bin/python: No module named streamlit\n$ ls").advice)


FRAME = 'Traceback (most recent call last):\n  File "a.py", line 1, in <module>\n'
SECOND_FRAME = '  File "model.py", line 3, in <module>\n'


@pytest.mark.parametrize(
    ("alone", "in_project", "error"),
    [
        (FRAME, SECOND_FRAME, "ImportError: cannot import name 'ops' from 'keras' (unknown location)"),
        (FRAME, SECOND_FRAME, "ModuleNotFoundError: No module named 'keras_applications'"),
        (
            "",
            "Collecting absl-py==2.1.0 (from -r requirements.txt (line 1))\n",
            "ERROR: No matching distribution found for tensorflow-macos==2.16.2",
        ),
    ],
)
def test_a_log_that_shows_a_project_gets_its_set_up_first(alone, in_project, error):
    def first_commands(log):
        explanation = explained(log)
        return advise(explanation.findings, situation_in_log(explanation))[0].advice.commands

    assert first_commands(alone + in_project + error) == ("tf-gpu-wizard setup --project .",)
    assert first_commands(alone + error) != ("tf-gpu-wizard setup --project .",)


@pytest.mark.parametrize(("module", "verdict"), [("np", "unrelated"), ("keras.ops", "cause")])
def test_an_argument_that_numpy_refuses_is_not_blamed_on_the_keras_function_of_that_name(module, verdict):
    frame = f'File "a.py", line 2, in <module>\n    {module}.reshape(x, newshape=(-1,))'
    error = "TypeError: reshape() got an unexpected keyword argument 'newshape'"
    assert explained(f"Traceback (most recent call last):\n{frame}\n{error}").verdict == verdict


@pytest.mark.parametrize("wanted", ["tensorflow", "tensorflow==2.10.1"])
def test_a_new_environment_is_offered_once(printed, wanted):
    output = json.dumps(printed(f"PackagesNotFoundError: not available from current channels:\n  - {wanted}\nCurrent"))
    assert output.count("Let the wizard set up") == 1
