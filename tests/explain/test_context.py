"""One message gets another first fix where the lines around it say more."""

import re

import pytest

from tests.explain.logs import explained
from wizard.diagnose.packages import package_findings
from wizard.explain.situation import situation_in_log
from wizard.plan.advice import advise

KERAS_3 = "TypeError: add_weight() got multiple values for argument 'shape'"
FRAME = '  File "{}", line 3, in build\n    layer()\n'
NO_PTXAS = "Couldn't invoke ptxas --version"
NOT_FOUND = "ERROR: No matching distribution found for "
UNSUPPORTED = "InvalidArgumentError: XLA compilation requires a constant\n"
CUBLAS = "failed to run cuBLAS routine: CUBLAS_STATUS_EXECUTION_FAILED\n"
NO_CUDNN = "PackagesNotFoundError: The following packages are not available from current channels:\n  - cudnn=8.6\n"
DENIED = "Collecting tensorflow\nERROR: Could not install packages due to an OSError: [WinError 5] Access is denied: "


def first(log):
    explanation = explained(log)
    return advise(explanation.findings, situation_in_log(explanation))[0]


@pytest.mark.parametrize(
    ("log", "command"),
    [
        ("Collecting tensorflow-gpu (from inner>=1->outer)\nFailed to build tensorflow-gpu", "python outer"),
        (FRAME.format("/a/train.py") + KERAS_3, "pip install tf-keras"),
        (FRAME.format("/a/train.py") + FRAME.format("/a/net.py") + KERAS_3, "--tensorflow 2.15 --project . --or-older"),
        (FRAME.format("/env/lib/python3.7/site-packages/a.py") + KERAS_3, "setup --project ."),
        (NO_PTXAS, "nvcc-cu12"),
        (f"2022-01-01 10:00:00.0: W tensorflow/stream_executor/gpu/a.cc:1] {NO_PTXAS}", "nvcc-cu11"),
        (UNSUPPORTED + "[[cluster_3_1/xla_compile]]", "--tf_xla_auto_jit=-1"),
        (FRAME.format("/env/tensorflow/python/client/session.py") + CUBLAS, "setup --project ."),
        (NOT_FOUND + "tensorflow<2,>=1.13 (from magenta)", "--tensorflow 1.15"),
        ("Collecting rasa\n" + NOT_FOUND + "tensorflow==2.12.0 (from rasa)", "--tensorflow 2.12 --add rasa"),
        ("pip install -U a_b\n" + NOT_FOUND + "tensorflow<2 (from c>=1->a_b)", "--tensorflow 1.15 --add a-b"),
        (NOT_FOUND + "tensorflow-addons", "--tensorflow 2.15 --add tensorflow-addons"),
        (r"C:\a> pip install tensorflow-text" + "\n" + NOT_FOUND + "tensorflow-text", "--wsl --add tensorflow-text"),
        (NOT_FOUND + "tensorflow>=2.4,<2.9", "--tensorflow 2.8"),
        (NOT_FOUND + "tensorflow-io-gcs-filesystem==0.37.1", "gcs-filesystem==0.31.0"),
        (NOT_FOUND + "tensorflow-io-gcs-filesystem==0.31.0", "setup --project ."),
        (FRAME.format("/env/lib/python3.13/site-packages/a.py") + NOT_FOUND + "tensorflow-text", "--tensorflow 2.15"),
        (NO_CUDNN, "conda config --append channels conda-forge"),
        (NO_CUDNN + "Current channels:\n  - conda-forge", "tf-gpu-wizard setup"),
        (DENIED + r"'c:\programdata\anaconda3\a.py'", "tf-gpu-wizard setup"),
        ("TypeError: len is not well defined for symbolic Tensors. (dense/BiasAdd:0)", "--tensorflow 1.14"),
    ],
)
def test_the_first_command(log, command):
    assert command in first(log).advice.commands[0]


def test_a_lowest_version_is_not_taken_for_a_pin():
    assert "--tensorflow" not in first(NOT_FOUND + "tensorflow>=2.0").advice.commands[0]


def test_the_next_lines_date_is_no_part_of_a_librarys_version():
    opened = "Successfully opened dynamic library libcudart.so.11.0\n2024-06-19 16:06:44.995198: I more"
    assert explained(opened).facts.opened == {"libcudart.so.11.0"}


def test_poetrys_range_keeps_the_projects_lowest_python():
    log = (
        "The current project's supported Python range (>=3.10,<4.0) is not compatible\n"
        "  - tensorflow-io requires Python >=3.7, <3.12, so it will not be satisfied for Python >=3.12,<4.0"
    )
    assert '">=3.10,<3.12"' in str(first(log).fixes[0])


@pytest.mark.parametrize(
    ("release", "keras", "requirements"),
    [((2, 17), "3.16.0", ["keras<3.16"]), ((2, 17), "3.15.1", []), ((2, 18), "3.16.0", [])],
)
def test_a_keras_that_needs_numpy_2_is_held_back_where_tensorflow_needs_numpy_1(release, keras, requirements):
    assert [each.requirement for each in package_findings(release, {"keras": keras}, {})] == requirements


@pytest.mark.parametrize(
    "typed", ["pip install .", "pip install ./mine", "pip install mine/", "Collecting mine-too", ""]
)
def test_a_package_from_a_folder_is_not_looked_for_in_the_index(typed):
    assert "mine" not in first(f"{typed}\n{NOT_FOUND}tensorflow==2.12.0 (from mine==0.1)").advice.commands[0]


def test_a_refused_ptxas_is_outranked_on_path():
    _install, on_path, _flags = first("XLA requires ptxas version 11.8 or higher").advice.commands
    assert re.fullmatch(r'export PATH=.*nvidia.cuda_nvcc.*/bin:"\$PATH"', on_path)


def test_two_long_lines_of_one_length_are_not_taken_for_a_wrapped_text():
    heading = (
        "ERROR: pip's dependency resolver does not currently take into account all the packages that are installed.\n"
    )
    unmet = "tensorflow 2.5.3 requires six~=1.15.0, but you have six 1.16.0 which is incompatible.\n"
    assert "six~=1.15.0" in first((heading + unmet) * 2).advice.commands[0]


def test_a_files_ending_in_a_package_is_not_called_a_removed_name():
    log = FRAME.format("/env/site-packages/tool/a.py") + "ValueError: The filepath provided must end in `.keras`"
    assert "NAME" not in str(first(log).title)


@pytest.mark.parametrize(
    ("message", "outside", "inside"),
    [
        ("failed call to cuInit: UNKNOWN ERROR (303)", "Install the driver", "--gpus all"),
        ("Could not load dynamic library 'libcuda.so.1'", "Install the driver", "--gpus all"),
        ("cuInit: CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE", "Restart the PC", "on the PC itself"),
    ],
)
def test_a_container_is_not_told_to_install_a_driver(message, outside, inside):
    assert outside in str(first(message).fixes[0])
    in_container = first(f"{message}\nLD_LIBRARY_PATH: /usr/local/nvidia/lib:/usr/local/nvidia/lib64")
    assert inside in str(in_container.fixes[0])
    assert not in_container.advice.commands


@pytest.mark.parametrize(("line", "hides"), [("import tf2onnx", True), ("import helper", False)])
def test_a_file_that_imports_its_own_name_hides_that_package(line, hides):
    error = "AttributeError: partially initialized module 'tf2onnx' has no attribute 'convert'"
    log = f'Traceback (most recent call last):\n  File "/a/tf2onnx.py", line 2, in <module>\n    {line}\n{error}'
    assert (first(log).code == "module-shadowed") == hides


def test_a_bare_name_that_tensorflow_1_had_is_not_taken_for_a_later_keras():
    assert first("ImportError: cannot import name 'set_random_seed'").code == "tf1-api"


@pytest.mark.parametrize(
    ("folder", "hides"), [("/home/a/paper", True), ("/usr/lib/python3.11", False), (".../python3.11", False)]
)
def test_a_folder_that_hides_a_module_of_pythons_is_named(folder, hides):
    log = (
        'File "/env/lib/python3.11/site-packages/tensorflow/python/platform/tf_logging.py", line 26, in <module>\n'
        f"ImportError: cannot import name 'DEBUG' from 'logging' ({folder}/logging/__init__.py)"
    )
    assert ("your own folder logging" in str(explained(log).headline)) == hides


@pytest.mark.parametrize(
    ("log", "words"),
    [
        ("ModuleNotFoundError: No module named 'google.colab'", "cannot be installed"),
        ("'wget' 不是内部或外部命令\nFileNotFoundError: [Errno 2] No such file or directory: 'a.zip'", "has no wget"),
        ("sh: 1: unzip: not found\nFileNotFoundError: [Errno 2] No such file or directory: 'train'", "apt install"),
        ("FileNotFoundError: [WinError 3] The system cannot find the path specified: '/content/a'", "change the path"),
        ('File "a.py", line 3\n    %matplotlib inline\n    ^\nSyntaxError: invalid syntax', "only in a notebook"),
        ("FileNotFoundError: [Errno 2] No such file or directory: '/home/a/content/a'", "Check that path"),
    ],
)
def test_what_only_a_hosted_notebook_has_gets_the_edit_and_no_new_environment(log, words):
    explanation = explained(log)
    assert (words in str(explanation.advice), explanation.suggests_project) == (True, False)


@pytest.mark.parametrize(
    ("error", "verdict"),
    [
        ("IndexError: list index out of range", "cause"),
        ("ModuleNotFoundError: No module named 'seaborn'", "unrelated"),
        ("FileNotFoundError: [Errno 2] No such file or directory: 'a.csv'", "unrelated"),
    ],
)
def test_an_empty_list_of_cards_is_not_blamed_for_a_missing_module_or_file(error, verdict):
    explanation = explained(f"Num GPUs Available:  0\nTraceback (most recent call last):\n{error}")
    assert (explanation.verdict, explanation.findings[0].code) == (verdict, "no-gpu-visible")


@pytest.mark.parametrize(
    ("file", "code"),
    [("/home/a/model.py", "tf-wrong-release"), ("/env/site-packages/tensorflow/__init__.py", "tf-install-broken")],
)
def test_a_name_that_tensorflow_python_lacks_means_a_broken_install_only_inside_tensorflow(file, code):
    error = "cannot import name 'shape' from 'tensorflow.python' (/env/site-packages/tensorflow/python/__init__.py)"
    assert first(f'File "{file}", line 12, in <module>\nImportError: {error}').code == code
