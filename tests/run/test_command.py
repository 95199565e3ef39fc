"""`run` on real processes. TensorFlow is a stand-in here; tests/real/test_run.py has the real one."""

import json
import os
import signal
import struct
import subprocess

import psutil
import pytest

from tests.run.bench import FAMILY, living

RULE = "\n--- tf-gpu-wizard ---\n"
posix = pytest.mark.skipif(os.name == "nt", reason="uses signals, fork or a pseudo-terminal")


def test_the_program_sees_and_does_just_what_it_would_alone(bench):
    bench.write(bench.site / "sitecustomize.py", "import builtins; builtins.customised = True")
    bench.write("code/json.py", "whose = 'mine'")
    bench.write(
        "code/train.py",
        """
        import json, os, sys, threading
        print(sys.argv, sys.path, sys.executable, os.getcwd(), __name__, __file__, __spec__, json.whose, customised)
        print(input(), "tensorflow" in sys.modules, threading.active_count(), sys._getframe().f_back)
        print(os.environ.get("TF_CPP_MIN_LOG_LEVEL"), sys.stdout.encoding, sys.dont_write_bytecode)
        sys.stderr.write("50%\\r100%\\x1b[0m\\n")
        {}["missing"]
        """,
    )
    words = ("code/train.py", "--python", "a b", "--", "-h", "$HOME", "")
    alone = bench.run_plainly(*words, typed="hello\n")
    watched = bench.run(*words, typed="hello\n")
    own_errors, verdict = watched.stderr.split(RULE)
    assert "KeyError" in alone.stderr
    assert (watched.returncode, watched.stdout, own_errors) == (1, alone.stdout, alone.stderr)
    assert "never imported TensorFlow" in verdict
    assert "not a set-up problem" in verdict
    assert "tf-gpu-wizard setup" not in verdict
    assert list(bench.temporary.iterdir()) == []


@pytest.mark.parametrize("line", ["from ..settings import size", "from .layers import size"])
def test_a_script_with_relative_imports_runs_as_a_part_of_its_package(bench, line):
    bench.write("code/paper/__init__.py", "")
    bench.write("code/paper/settings.py", "size = 7")
    bench.write("code/paper/nets/layers.py", "from paper.settings import size")
    bench.write("code/paper/nets/train.py", f"import sys\n{line}\nprint(__name__, size, sys.argv[1:])")
    result = bench.run("code/paper/nets/train.py", "-x")
    assert (result.returncode, result.stdout) == (0, "__main__ 7 ['-x']\n"), result.stderr


@pytest.mark.parametrize("quotes", ['"' * 3, "'" * 3])
def test_a_relative_import_in_a_docstring_or_with_a_fallback_changes_nothing(bench, quotes):
    code = f"{quotes}\nfrom . import a\n{quotes}\ntry:\n    from . import b\nexcept ImportError:\n    print(__spec__)"
    bench.write("code/train.py", code)
    assert bench.run("code/train.py").stdout == "None\n"


@pytest.mark.parametrize(
    ("code", "status", "said"),
    [
        (
            "tf.compute(300 << 20); tf.compute(0)",
            0,
            "used the card.\n    TensorFlow's peak memory on the card: 300 MiB",
        ),
        ("tf.compute(3 << 30); import os; os._exit(7)", 7, "3.0 GiB"),
        ("tf.compute(4096)", 0, "only a tiny amount"),
        ("tf.compute(0)", 0, "saw the card but did not use it"),
        ("import os; os.environ['CUDA_VISIBLE_DEVICES'] = '-1'; tf._cards.clear(); tf.compute(0)", 0, "found none"),
    ],
)
def test_the_verdict_follows_what_tensorflow_held(bench, code, status, said):
    done = bench.run_code(f"import tensorflow as tf; {code}")
    assert done.returncode == status
    assert said in done.stderr


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("import tensorflow", "imported TensorFlow but did not use the card"),
        ("import tensorflow as tf; tf.config.experimental.list_physical_devices('GPU')", "saw the card but did not"),
        ("import importlib.util; importlib.util.find_spec('tensorflow')", "never imported TensorFlow"),
    ],
)
def test_the_watcher_never_starts_the_card(bench, code, said):
    done = bench.run_code(f"{code}; import time; time.sleep(0.6)")
    assert (done.returncode, done.stdout) == (0, "")
    assert said in done.stderr


@pytest.mark.parametrize("method", ["spawn", pytest.param("fork", marks=posix)])
def test_work_in_a_worker_process_counts(bench, method):
    done = bench.run_code(
        f"""
        import multiprocessing, tensorflow as tf
        def work(size):
            tf.compute(size)
        if __name__ == "__main__":
            worker = multiprocessing.get_context({method!r}).Process(target=work, args=(64 << 20,))
            worker.start()
            worker.join()
        """
    )
    assert done.stdout == "[card started]\n"
    assert "peak memory on the card: 64 MiB" in done.stderr


def test_a_failure_gets_its_finding_and_the_command_that_cures_it(bench):
    bench.write(bench.site / "tensorflow/__init__.py", "raise ModuleNotFoundError(\"No module named 'tensorflow'\")")
    done = bench.run_code("import tensorflow")
    assert done.returncode == 1
    assert "[tf-not-installed]" in done.stderr
    assert "tf-gpu-wizard setup" in done.stderr


@posix
def test_a_kill_gives_the_shells_status_and_claims_no_more_than_is_known(bench):
    done = bench.run_code("import os, time, tensorflow as tf; tf.compute(0); time.sleep(1); os.kill(os.getpid(), 9)")
    assert done.returncode == 137
    assert all(words in done.stderr for words in ("(SIGKILL)", "cannot tell", "Most often", "[ram-exhausted]"))


@posix
@pytest.mark.parametrize(("send", "name"), [("killpg", "SIGINT"), ("kill", "SIGINT"), ("kill", "SIGTERM")])
def test_an_interruption_ends_every_descendant(bench, send, name):
    command = bench.command(bench.write("family.py", FAMILY))
    as_in_a_terminal = {
        "start_new_session": True,
        # A test run that was started in the background ignores Ctrl+C, and would pass that on.
        "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    }
    with subprocess.Popen(command, env=bench.environ(), stderr=subprocess.PIPE, **as_in_a_terminal) as wizard:
        family = bench.family()
        getattr(os, send)(wizard.pid, signal.Signals[name])
        errors = wizard.communicate(timeout=30)[1].decode()
    assert living(family) == []
    assert wizard.returncode == 128 + signal.Signals[name]
    assert "The program was stopped." in errors
    assert ("KeyboardInterrupt" in errors) == (send == "killpg")


@posix
def test_in_a_terminal_the_program_has_one_of_that_size_and_its_lines_stay_in_order(bench):
    import fcntl
    import termios

    script = bench.write(
        "bar.py",
        """
        import os, sys
        print(sys.stdout.isatty(), sys.stderr.isatty(), tuple(os.get_terminal_size(2)), end="?", flush=True)
        print(sys.stdin.readline().strip())
        for number in range(3000):
            os.write(1 + number % 2, b"%d\\r" % number)
        """,
    )
    ours, theirs = os.openpty()
    fcntl.ioctl(ours, termios.TIOCSWINSZ, struct.pack("4H", 30, 101, 0, 0))
    with subprocess.Popen(bench.command(script), env=bench.environ(), stdin=theirs, stdout=theirs, stderr=theirs):
        shown = b""
        while not shown.endswith(b"?"):  # this also shows that the output is live
            shown += os.read(ours, 4096)
        os.write(ours, b"yes\n")
        while b"Python: " not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert shown.startswith(b"True True (101, 30)?yes\r\nyes\r\n" + b"".join(b"%d\r" % each for each in range(3000)))


def test_memory_stays_bounded_under_a_flood_and_the_error_at_its_end_is_explained(bench):
    script = bench.write(
        "flood.py",
        """
        import sys
        for _ in range(300):
            sys.stderr.write("x" * (1 << 20))
        input("\\n")
        sys.exit("\\nResourceExhaustedError: OOM when allocating tensor with shape[9] by allocator GPU_0_bfc")
        """,
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(bench.command(script), env=bench.environ(), **pipes) as wizard:
        for _ in range(299):
            assert len(wizard.stderr.read(1 << 20)) == 1 << 20
        assert psutil.Process(wizard.pid).memory_info().rss < 80 << 20
        wizard.stdin.write(b"\n")
        wizard.stdin.close()
        assert b"[gpu-memory]" in wizard.stderr.read()


def notebook(*sources):
    cells = [{"cell_type": "code", "source": source.splitlines(True), "outputs": []} for source in sources]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Title"}, *cells], "metadata": {}})


def test_a_notebook_runs_without_jupyter_and_is_left_as_it_was(bench):
    text = notebook(
        "%matplotlib inline\nimport inspect, pickle, sys, helper, tensorflow as tf",
        "%%time\ndef f(): return (7\n% 4)\ntf.compute(5 << 20)\nf(), sys.argv",
        "f();",
        "display(pickle.loads(pickle.dumps(f))()); print(inspect.getsource(f)[:7], '''\n%config x''')",
        "1 / 0",
        "print('too far')",
    )
    bench.write("book/helper.py", "")
    path = bench.write("book/first.ipynb", text)
    done = bench.run("book/first.ipynb", "x")
    assert done.stdout == "[card started]\n(3, ['book/first.ipynb', 'x'])\n3\ndef f() \n%config x\n"
    assert done.stderr.startswith(
        'Traceback (most recent call last):\n  File "<cell 5>", line 1, in <module>\n    1 / 0'
    )
    assert "5 MiB" in done.stderr
    assert (done.returncode, path.read_text()) == (1, text)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.ipynb", notebook("print(1)", "!pip install x"), "Cell 2 needs IPython for this line: !pip install x"),
        ("a.ipynb", notebook("!ls"), "or run: tf-gpu-wizard "),
        ("a.ipynb", '{"cells": [', "is damaged"),
        ("a.ipynb", '{"cells": [3]}', "is damaged"),
        ("a.ipynb", '{"cells": [], "metadata": {"kernelspec": {"language": "R"}}}', "is written in R"),
        ("other.py", "", "does not exist"),
        ("a.ipynb/inside", "", "is a folder"),
    ],
)
def test_what_cannot_be_run_is_refused_before_anything_runs(bench, name, text, said):
    bench.write(name, text)
    done = bench.run("a.ipynb")
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
    assert "Traceback" not in done.stderr
    assert list(bench.temporary.iterdir()) == []


def test_a_script_must_be_named(cli):
    status, _out, err = cli("run")
    assert status == 2
    assert "Name the script" in err


def test_the_fix_is_for_the_programs_project_wherever_it_is_run_from(bench, tmp_path):
    paper = tmp_path / "paper"
    bench.write(paper / "requirements.txt", "tqdm")
    script = bench.write(paper / "src/train.py", "import tensorflow.contrib")
    errors = bench.run("--python", bench.python, script).stderr
    assert f"--project {paper}" in errors


def test_a_program_that_was_started_in_the_wrong_folder_is_told_the_right_one(bench):
    data = bench.write("code/data/cora.txt", "")
    bench.write("code/train.py", "open('data/cora.txt')")
    verdict = bench.run("code/train.py").stderr.split(RULE)[1]
    assert f"looks for data/cora.txt from the folder in which it starts. Start it in {data.parent.parent}." in verdict
