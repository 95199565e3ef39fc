"""A tutorial's commands that fail before TensorFlow starts. What Python and bash print here is really produced."""

import shutil
import subprocess
import sys

import pytest

from tests.explain.logs import CARD, NOISE, explained, not_loaded, raised

UNKNOWN = "'{}' is not recognized as an internal or external command,\noperable program or batch file.\n"


def output_of(*command, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, timeout=60, **options)
    return done.stdout.decode()


@pytest.mark.parametrize(
    ("log", "words"),
    [
        (UNKNOWN.format("CUDA_VISIBLE_DEVICES"), "leave it out"),
        ("ERROR: No matching distribution found for pickle\n", "pickle comes with Python"),
        (
            "ERROR: Could not install packages due to an EnvironmentError: [Errno 2] "
            r"No such file or directory: 'C:\\ci\\absl-py_1615411229697\\work'",
            "pip freeze in conda",
        ),
        ("CategoryInfo : ObjectNotFound: (PYTHONPATH=.:String) [], CommandNot", '$env:PYTHONPATH="VALUE"'),
        ("CategoryInfo : ObjectNotFound: (CUDA_VISIBLE_D\nEVICES=0:String) [], CommandNot", "leave it out"),
        ("C:\\a> PYTHONPATH=src python a.py\n" + UNKNOWN.format("PYTHONPATH"), 'set "PYTHONPATH=src"'),
        ('C:\\a> export DATA_DIR="./data"\n' + UNKNOWN.format("export"), 'set "DATA_DIR=./data"'),
        ("C:\\a> export PYTHONPATH=src:$(pwd)&calc\n" + UNKNOWN.format("export"), 'set "NAME=VALUE"'),
        ("'source' は、内部コマンドまたは外部コマンド、", "venv\\Scripts\\activate"),
        ("'apt-get'은(는) 내부 또는 외부 명령", "setup --wsl --project ."),
        ("(tf) a@pc:~$ tensorboard --logdir a\ntensorboard: command not found", "add --python python tensorboard"),
        ("ERROR: No matching distribution found for PIL\nWARNING: a newer pip", "is called pillow"),
        (raised("ModuleNotFoundError: No module named 'fcntl'", "C:/env/site-packages/tool/a.py"), "only Linux has"),
        (UNKNOWN.format("git") + "ERROR: Could not open requirements file: [Errno 2] No such file", "Git is not"),
    ],
)
def test_the_advice_fits_the_command(log, words):
    explanation = explained(log)
    assert (explanation.verdict, words in str(explanation.advice)) == ("unrelated", True)


def test_a_command_that_stopped_nothing_is_not_the_answer():
    assert explained(UNKNOWN.format("export") + NOISE + CARD).verdict == "fine"
    assert explained(UNKNOWN.format("export") + not_loaded("cudart64_110.dll")).findings[0].code == "cuda-missing"


@pytest.mark.parametrize("typed", ["pip install tensorflow", "python train.py --epochs 5"])
def test_a_command_at_pythons_prompt(typed):
    log = output_of(sys.executable, "-i", "-q", input=f"{typed}\n".encode())
    assert "type exit() first" in str(explained(log).advice)


def test_a_script_in_another_folder(tmp_path):
    assert "with cd" in str(explained(output_of(sys.executable, "train.py", cwd=tmp_path)).advice)


def test_workers_without_a_main_guard(tmp_path):
    script = tmp_path / "train.py"
    script.write_text("import multiprocessing\nmultiprocessing.get_context('spawn').Process().start()\n")
    assert "__main__" in str(explained(output_of(sys.executable, script)).advice)


@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("bash"), reason="needs Linux's bash")
def test_the_printed_command_cures_windows_line_endings(tmp_path):
    (tmp_path / "FILE.sh").write_bytes(b"x=1\r\n\r\necho done\r\n")
    advice = str(explained(output_of("bash", "FILE.sh", cwd=tmp_path, env={"LC_ALL": "C"})).advice)
    output_of("bash", "-c", advice.partition("run: ")[2], cwd=tmp_path)
    assert output_of("bash", "FILE.sh", cwd=tmp_path) == "done\n"
