"""Python 2 code: how it is told, and how a project's environment runs it."""

import os
import subprocess
import sys

import pytest

from wizard.bundled import resource_path
from wizard.project import read_project

needs_lib2to3 = pytest.mark.skipif(sys.version_info >= (3, 13), reason="lib2to3 is gone")
MIXED_TABS = "def f():\n        a = 1\n\treturn a\n"
NOTICE = "as Python 2"


@pytest.mark.parametrize(
    ("code", "line"),
    [
        ("import os\nprint 'a'\n", 2),
        ("if a: print a, b\n", 1),
        ("print >>log, a\n", 1),
        ("print '%d' % a\n", 1),
        ("try:\n    f()\nexcept IOError, error:\n    pass\n", 3),
        ("import cPickle as pickle\n", 1),
        ("for i in xrange(3): pass\n", 1),
        ("for k, v in d.iteritems(): pass\n", 1),
        ("count = len(filter(None, a))\n", 1),
        ("count = len(list(filter(None, a)))\n", None),
        (MIXED_TABS, 3),
        ("import sys\nreload(sys)\n", 2),
        ("from io import StringIO\nfrom six.moves import cPickle\n", None),
        ("print ('a')\nprint('b')\n", None),
        ('"""\nprint the result\n"""\n# print a\npprint = 1\n', None),
        ("try:\n    import cPickle as pickle\nexcept ImportError:\n    import pickle\n", None),
        ("from six.moves import xrange\nfor i in xrange(3): pass\n", None),
        ("def f():\n\treturn [1,\n  2]\n", None),
    ],
)
def test_python_2_is_told_from_python_3(read, code, line):
    place = read({"train.py": code}).python_2
    assert (place and place.line) == line


def test_python_2_gets_a_python_that_can_translate_it(read):
    needs = read({"train.py": "import tensorflow\nprint 'a'\n"})
    assert "3.13" not in {python for option in needs.options for python in option.pythons}


def test_an_old_test_does_not_count(read):
    assert read({"train.py": "import tensorflow", "tests/test_a.py": "print 'a'"}).python_2 is None


def test_the_top_is_the_highest_folder_that_the_code_reaches(folder):
    root = folder({"README.md": "", "model.py": "print 'a'", "examples/a.py": "import model"})
    assert (read_project(root / "examples").top, read_project(root).top) == ("..", ".")


@pytest.fixture
def run(tmp_path):
    """Write a project, and run Python in it as its environment would. Fails if that changes a file."""
    project = tmp_path / "田中 project"
    site = tmp_path / "site"
    site.mkdir()
    start = f"import tf_gpu_wizard_python_2; tf_gpu_wizard_python_2.start({str(project)!a}, {NOTICE!a})"
    (site / "sitecustomize.py").write_text(start)
    search_path = os.pathsep.join([str(site), str(resource_path("environment"))])

    def run(files, *words):
        for name, text in files.items():
            (project / name).parent.mkdir(parents=True, exist_ok=True)
            (project / name).write_text(text, encoding="utf-8")
        environ = {**os.environ, "PYTHONPATH": search_path, "PYTHONDONTWRITEBYTECODE": "1"}
        command = [sys.executable, *(words or ["train.py"])]
        done = subprocess.run(command, cwd=project, env=environ, capture_output=True, text=True, check=False)
        assert {name: (project / name).read_text(encoding="utf-8") for name in files} == files
        return done

    return run


@needs_lib2to3
@pytest.mark.parametrize(
    ("code", "printed"),
    [
        ("print 7 / 2, 7 / 2.0, -7 / 2", "3 3.5 -4"),
        ("a = [7]\na[0] /= 2\nb = 7.0\nb /= 2\nprint a, b", "[3] 3.5"),
        ("from __future__ import division\nprint 7 / 2", "3.5"),
        ("class A:\n    def __div__(self, other): return 'own'\nprint A() / 2", "own"),
        ("print map(abs, xrange(-1, 1)) + zip('a', 'b'), {1: 2}.keys()[0]", "[1, 0, ('a', 'b')] 1"),
        ("import cPickle\nprint(cPickle.loads(b\"S'\\\\xe9'\\n.\") == u'\\xe9')", "True"),
        ("import sys\nreload(sys)\nsys.setdefaultencoding('utf8')\nprint __name__, sys.argv", "__main__ ['train.py']"),
        (MIXED_TABS + "print f()", "1"),
        ("print(len(filter(None, [0, 1, 2])))", "2"),
        ("if 1:\n    a = 1\n\tprint a", "1"),
        ("import cPickle\ncPickle.dump([1], open('p', 'w'))\nprint cPickle.load(open('p'))", "[1]"),
    ],
)
def test_a_python_2_script_means_what_it_meant(run, code, printed):
    done = run({"train.py": code})
    assert (done.stdout, done.stderr) == (printed + "\n", NOTICE + "\n")


@needs_lib2to3
@pytest.mark.parametrize("words", [["train.py"], ["-m", "train"]])
def test_packages_import_their_neighbours_as_in_python_2(run, words):
    package = {"net/__init__.py": "", "net/model.py": "import size\nprint size.HALF", "net/size.py": "HALF = 7 / 2"}
    assert run({"train.py": "from net import model", **package}, *words).stdout == "3\n"


@needs_lib2to3
def test_a_script_is_python_2_if_what_it_imports_is(run):
    assert run({"train.py": "import old\nprint(7 / 2)", "old.py": "print 'a'"}).stdout == "a\n3\n"


@needs_lib2to3
@pytest.mark.parametrize("old_part", ["", MIXED_TABS, "assert list(xrange(1)) == [0]\n"])
def test_a_program_that_may_be_python_3_keeps_its_meaning(run, old_part):
    code = old_part + "pairs = zip('a', 'b')\nprint(1 / 4, next(pairs))"
    done = run({"train.py": code, "unused.py": "print 'a'"})
    assert (done.stdout, done.stderr) == ("0.25 ('a', 'b')\n", "")


@needs_lib2to3
@pytest.mark.parametrize("code", ["def f(:\n", "a = f'{1 / 2}'\nprint a\n"])
def test_a_mistake_is_reported_by_python_itself(run, code):
    done = run({"train.py": code})
    assert (done.returncode, done.stderr.count("File "), "SyntaxError" in done.stderr) == (1, 1, True)


@needs_lib2to3
def test_an_error_names_the_scripts_own_line(run):
    done = run({"train.py": "print 'a'\nraise ValueError, 'b'\n"})
    assert done.stderr.endswith("ValueError: b\n")
    assert 'train.py", line 2' in done.stderr


@needs_lib2to3
def test_workers_find_the_scripts_functions_as_on_windows(run):
    code = (
        "import multiprocessing\n"
        "def half(n): return n / 2\n"
        "if __name__ == '__main__':\n"
        "    print multiprocessing.get_context('spawn').Pool(1).map_async(half, [7]).get(60)\n"
    )
    assert run({"train.py": code}).stdout == "[3]\n"


@needs_lib2to3
def test_a_script_outside_the_project_is_left_alone(run):
    assert "SyntaxError" in run({"train.py": "", "../other.py": "print 'a'"}, "../other.py").stderr
