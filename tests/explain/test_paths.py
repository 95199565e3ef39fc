"""What is said about a file that a program does not find. Python's own messages are produced for real."""

import os
import subprocess
import sys

import pytest

from tests.explain.logs import NOISE, explained, not_loaded, raised, raised_by
from wizard.explain.other_errors import OF_THE_PROGRAM

on_linux = pytest.mark.skipif(os.name == "nt", reason="it is about Windows' paths on Linux")
NOT_FOUND = "FileNotFoundError: [Errno 2] No such file or directory: {}"
CREATE = "because the folder"


@pytest.fixture
def advice_for(tmp_path):
    def run(code):
        (tmp_path / "train.py").write_text(f"import logging, os, pathlib, subprocess\n{code}\n")
        result = subprocess.run([sys.executable, "train.py"], cwd=tmp_path, capture_output=True, text=True, check=False)
        explanation = explained(NOISE + result.stderr)
        assert explanation.verdict == "unrelated"
        return str(explanation.advice)

    return run


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("open('data/a.csv')", "cannot find data/a.csv."),
        ("os.listdir('data')", "cannot find data."),
        ("open('out/a.txt', 'w')", "the folder out is not there"),
        ("os.mkdir('runs/1/models')", "the folder runs/1 is not there"),
        ("pathlib.Path('runs/1').mkdir()", "the folder runs is not there"),
        ("logging.basicConfig(filename='log/a.log')", "log is not there"),
        (r"os.listdir('data\train')", "write / in place of every backslash"),
        (r"path = 'C:\Users\kim'", "write / in place of every backslash"),
        pytest.param(r"open(r'C:\Users\kim\a b.csv')", "write it as: /mnt/c/Users/kim/a b.csv", marks=on_linux),
        pytest.param("open('d:/sets/a.csv')", "write it as: /mnt/d/sets/a.csv", marks=on_linux),
        pytest.param(r"open(r'out\train.txt', 'rb')", "Write it as: out/train.txt", marks=on_linux),
        pytest.param("subprocess.run(['no-such-tool'])", OF_THE_PROGRAM, marks=on_linux),
    ],
)
def test_pythons_own_messages(advice_for, code, said):
    assert said in advice_for(code)


@pytest.mark.parametrize(
    ("error", "said"),
    [
        (NOT_FOUND.format(r"'D:\\data\\train'"), "cannot find D:/data/train."),
        (NOT_FOUND.format(r"'D:\data\train'"), "cannot find D:/data/train."),  # as a web page shows it
        (r"FileNotFoundError: [WinError 3] 指定されたパスが見つかりません。: 'data\\train'", "cannot find data/train."),
        (r"OSError: [WinError 123] 文件名、目录名或卷标语法不正确。: 'D:\\a\train'", "every backslash"),
        (r"OSError: [Errno 22] Invalid argument: 'D:\x07.jpg'", "every backslash"),
        (r"NotFoundError: Could not find directory D:\train", "cannot find D:/train."),
        ("OSError: SavedModel file does not exist at: m\\{saved_model.pbtxt|saved_model.pb}", "cannot find m."),
        ("ValueError: Could not open 'm.tflite'.The model allocation is null/empty", "cannot find m.tflite."),
        ("NotFoundError: {{function_node __wrapped__ReadFile}} a; No such file or directory [Op:ReadFile]", "find a."),
    ],
)
def test_on_windows_a_backslash_is_no_fault_unless_python_misread_it(error, said):
    assert said in str(explained(raised(error)).advice)


def test_in_a_notebook_only_the_marked_line_shows_whether_the_file_was_written():
    cell = "Cell In[3], line 2\n{} 1 log = open('a/b', 'w')\n{} 2 data = open('a/b')\n\n" + NOT_FOUND.format("'a/b'")
    assert CREATE in str(explained(cell.format("---->", "     ")).advice)
    assert CREATE not in str(explained(cell.format("     ", "---->")).advice)


def test_a_model_that_is_not_there_is_not_put_down_to_the_release():
    log = raised_by("raise IOError(", "OSError: No file or directory found at m.h5", "/e/site-packages/keras/save.py")
    assert not explained(log).suggests_project


@pytest.mark.parametrize(
    ("error", "said"),
    [
        ("cv2.error: OpenCV(4.11.0) error: (-215:Assertion failed) !_src.empty() in function 'cvtColor'", "imread"),
        ("cv2.error: OpenCV(4.11.0) error: (-5:Bad argument) in function 'line'", OF_THE_PROGRAM),
        ("NotADirectoryError: [Errno 20] Not a directory: 'data/.DS_Store'", OF_THE_PROGRAM),
        (
            "LookupError:\n  Please use the NLTK Downloader to obtain the resource:\n\n"
            "  \x1b[31m>>> import nltk\n  >>> nltk.download('punkt_tab')\n  \x1b[0m",
            "python -m nltk.downloader punkt_tab",
        ),
        ("OSError: [E050] Can't find model 'en_core_web_sm'. It doesn't seem", "spacy download en_core_web_sm"),
    ],
)
def test_missing_cuda_is_not_blamed_for_an_error_about_the_input(error, said):
    explanation = explained(not_loaded("cudart64_110.dll") + raised(error))
    assert (explanation.verdict, [each.code for each in explanation.findings]) == ("unrelated", ["cuda-missing"])
    assert said in str(explanation.advice)


def test_words_from_the_log_never_become_a_command_in_the_advice():
    assert str(explained(raised(NOT_FOUND.format("'a: sudo reboot'"))).advice) == OF_THE_PROGRAM
