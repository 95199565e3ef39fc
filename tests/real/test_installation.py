"""The wizard as a user gets it: from a wheel, on the oldest Python allowed, outside the checkout."""

import os
import subprocess

import pytest
import tomli

from scripts.cache import cached, conda_python, uv
from tests.real.conftest import ROOT
from winlab.display import virtual_display

pytestmark = pytest.mark.skipif(os.name == "nt", reason="about Linux")
IMPORT_EVERYTHING = """
import importlib, pkgutil, wizard
for module in pkgutil.walk_packages(wizard.__path__, "wizard."):
    if not module.name.startswith(("wizard.__main__", "wizard.host.windows")):
        importlib.import_module(module.name)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    uv("build", "-q", "--out-dir", folder, ROOT)  # by way of the source archive
    project = tomli.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    oldest = project["requires-python"].removeprefix(">=")
    base = cached("oldest-python", oldest, lambda prefix: conda_python(prefix, oldest, "linux-64"))
    uv("venv", "-q", "-p", base / "bin/python", folder / "venv")
    uv("pip", "install", "-q", "-p", folder / "venv", *folder.glob("*.whl"))

    def start(*arguments, program="tf-gpu-wizard", wrapper=(), **variables):
        environ = {
            name: value
            for name, value in os.environ.items()
            if name not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "PYTHONPATH")
        }
        command = [*wrapper, folder / "venv/bin" / program, *arguments]
        return subprocess.run(command, env=environ | variables, cwd=folder, capture_output=True, text=True, check=False)

    return start


def test_every_module_imports(installed):
    done = installed("-c", IMPORT_EVERYTHING, program="python")
    assert (done.returncode, done.stderr) == (0, "")


def test_commands_find_their_tables_and_need_no_display(installed):
    done = installed("compat", "--os", "windows", "--gpu", "RTX 3060", "--tensorflow", "2.16.1")
    assert (done.returncode, done.stderr) == (1, "")
    assert "tf-cpu-only" in done.stdout
    assert "could-not-check" not in installed("check").stdout


@pytest.mark.parametrize("variables", [{}, {"DISPLAY": ":4321"}])
def test_no_display_gives_a_sentence(installed, variables):
    done = installed(**variables)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert "needs a desktop" in done.stderr


def test_a_missing_system_library_is_named(installed, tmp_path):
    (tmp_path / "PySide6.py").write_text("raise ImportError('libEGL.so.1: cannot open shared object file')")
    done = installed(DISPLAY=":4321", PYTHONPATH=str(tmp_path))
    assert done.returncode == 2
    assert "lacks libEGL.so.1" in done.stderr
    assert "sudo apt install libegl1" in done.stderr


def test_the_window_opens_on_a_real_display_and_stays_open(installed):
    with virtual_display() as display:
        done = installed(wrapper=("timeout", "6"), DISPLAY=display)
    assert (done.returncode, done.stdout + done.stderr) == (124, "")
