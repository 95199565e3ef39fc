"""The error that stopped the program decides, and not one that it printed on the way or afterwards."""

import random
import subprocess
import sys

import pytest

from tests.explain.logs import CARD, TENSORFLOW_INIT, answer, explained, not_loaded, problems, raised, raised_by
from tests.explain.test_saved_forms import flattened, wrapped

NO_CUDA = not_loaded("libcudart.so.11.0")
NO_FILE = raised_by("open('a.csv')", "FileNotFoundError: [Errno 2] No such file or directory: 'a.csv'")
FAILS_TO_CLEAN_UP = """
class Pool:
    def __del__(self):
        None["a"]

pools = [Pool() for _ in range(100)]
"""
NO_PROTOTYPE = "AttributeError: 'MessageFactory' object has no attribute 'GetPrototype'\n" * 5
NO_ARRAY_API = "A module that was compiled using NumPy 1.x cannot be run in\nNumPy 2.0.2 as it may crash.\n" + raised(
    "AttributeError: _ARRAY_API not found", "/env/site-packages/bottleneck/__init__.py"
)


@pytest.fixture
def errors_of(tmp_path):
    def run(code):
        (tmp_path / "main.py").write_text(code)
        return subprocess.run([sys.executable, "main.py"], cwd=tmp_path, capture_output=True, text=True).stderr

    return run


@pytest.mark.parametrize(
    "code",
    [
        "raise Exception('run prepare.py first')",
        "raise RuntimeError('no checkpoint')",
        "class SettingError(Exception): pass\nraise SettingError('no such model')",
        "import configparser; configparser.ConfigParser().get('a', 'b')",
        "next(iter([]))",
    ],
)
def test_an_exception_of_any_class_is_not_put_down_to_a_warning_above_it(errors_of, code):
    log = NO_CUDA + errors_of(code) + "Process finished with exit code 1"
    explanation = explained(log)
    assert (explanation.verdict, problems(explanation)) == ("unrelated", ["cuda-missing"])
    assert answer(explained(wrapped(log, random.Random(1)))) == answer(explanation)


@pytest.mark.parametrize(
    "error",
    [
        raised("RuntimeError: This model needs a GPU"),
        raised("RuntimeError: running on the CPU only"),
        raised("Exception: 没有找到显卡"),
        raised("Exception: could not pick a device"),
        raised("RuntimeError: never seen before", "/env/site-packages/tensorflow/python/eager/context.py"),
        raised("subprocess.CalledProcessError: Command 'train' returned non-zero exit status 1."),
        raised("RuntimeError: a worker has ended") + "Segmentation fault",
    ],
)
def test_an_exception_that_may_follow_from_the_warning_leaves_it_as_the_cause(error):
    assert explained(NO_CUDA + error).verdict == "cause"


def test_errors_that_python_ignored_are_harmless_however_many_and_however_wrapped(errors_of):
    log = CARD + errors_of(FAILS_TO_CLEAN_UP)
    assert log.count("TypeError") == 100
    for shape in (log, wrapped(log, random.Random(1)), flattened(log, random.Random(1))):
        assert explained(shape).verdict == "fine"


def test_they_do_not_hide_the_error_above_them(errors_of):
    assert "cannot find a.csv" in str(explained(errors_of(FAILS_TO_CLEAN_UP + "open('a.csv')")).advice)


@pytest.mark.parametrize(
    "rest", ["Traceback (most recent call last):", "RuntimeError: generator ignored GeneratorExit"]
)
def test_one_that_has_no_whole_traceback_does_not_hide_the_error_below_it(rest):
    cut_short = f"Exception ignored in: <generator object batches>\n{rest}\n"
    assert "cannot find a.csv" in str(explained(cut_short + NO_FILE).advice)


@pytest.mark.parametrize("printed", [NO_PROTOTYPE, NO_ARRAY_API, NO_PROTOTYPE + NO_ARRAY_API])
def test_an_error_that_an_import_got_past_is_a_warning(printed):
    explanation = explained(printed + NO_FILE)
    assert explanation.verdict == "unrelated"
    assert "cannot find a.csv" in str(explanation.advice)
    assert {finding.severity for finding in explanation.findings} == {"warning"}
    assert min(mark.start for mark in explanation.marks if mark.role == "error") > len(printed)


@pytest.mark.parametrize("then", ["", raised("TypeError: never seen before", TENSORFLOW_INIT)])
def test_it_stays_the_cause_where_no_import_is_seen_to_finish(then):
    first = explained(NO_ARRAY_API + then).findings[0]
    assert (first.code, first.severity) == ("numpy-incompatible", "error")


def test_a_later_fault_of_the_set_up_comes_before_it():
    log = NO_PROTOTYPE + raised("AttributeError: 'Sequential' object has no attribute 'predict_classes'")
    assert problems(explained(log)) == ["keras-incompatible", "protobuf-incompatible"]


def test_a_package_that_the_program_did_without_is_not_the_fix():
    log = "Logging is off: No module named 'wandb'\n" + raised("IndexError: list index out of range")
    assert "wandb" not in str(explained(log).advice)


@pytest.mark.parametrize("file", ["train.py", TENSORFLOW_INIT])
def test_ctrl_c_is_no_fault_even_while_tensorflow_is_imported(file):
    explanation = explained(raised("KeyboardInterrupt", file))
    assert "Ctrl+C" in str(explanation.headline)
    assert not explanation.findings
