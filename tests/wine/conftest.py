"""The Windows product under Wine. Every test in this folder is in the release tier, and none skips."""

import hashlib
import os
import shutil
from pathlib import Path

import pytest

from installer.freeze import REQUIREMENTS
from installer.package import STEM, assemble, package
from installer.sources import PYTHON, ROOT
from scripts.cache import cached
from scripts.downloads import downloaded
from tests.wine.program import Program, install
from winlab.wine import fresh_windows, install_wheels, windows_python
from wizard.catalog.recipes import recipes

collect_ignore_glob = ["test_*.py"] if os.name == "nt" else []


@pytest.hookimpl(tryfirst=True)  # before -m deselects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.full)


@pytest.fixture(scope="module")
def wine():
    """A Windows with no Python and no NVIDIA driver, new for each test file."""
    with fresh_windows() as windows:
        yield windows


@pytest.fixture
def driver(wine):
    """A driver that lists a card and computes nothing."""
    wine.install_driver()
    yield
    wine.remove_driver()


@pytest.fixture(scope="module")
def no_vc_runtime(wine):
    wine.remove_vc_runtime()


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    """The program's folder. It takes seconds where only the wizard's own files have changed."""
    return assemble(tmp_path_factory.mktemp("frozen") / "app")


@pytest.fixture(scope="module")
def program(wine, app):
    """The frozen program, as the portable zip has it."""
    return Program(wine, shutil.copytree(app, wine.drive / "wizard", copy_function=shutil.copy))


@pytest.fixture(scope="session")
def dist():
    """What installer/build.py writes. Compressing takes a minute or two: prefer `program`."""
    files = (path for name in ("installer", "wizard") for path in sorted((ROOT / name).rglob("*")))
    inputs = [
        (path, hashlib.sha256(path.read_bytes()).digest())
        for path in files
        if path.is_file() and "__pycache__" not in path.parts
    ]
    return cached("dist", inputs, package, keep_older=False)


@pytest.fixture(scope="session")
def setup_exe(dist):
    return dist / f"{STEM}-setup.exe"


@pytest.fixture(scope="module")
def installed(wine, setup_exe):
    return install(wine, setup_exe, wine.drive / "田中 太郎" / "GPU Wizard é")


@pytest.fixture(scope="session")
def source_python():
    """A Windows python.exe that can run the wizard and its tests from the checkout."""
    packages = [line.split()[0] for line in REQUIREMENTS.read_text().splitlines() if line[:1].isalpha()]
    return windows_python("tests", PYTHON, *packages, "pytest", "pytest-qt", "babel", "uv") / "python.exe"


@pytest.fixture(scope="session")
def tensorflow_python():
    """The folder of a Windows Python that has the pinned TensorFlow 2.10. Shared: do not change it."""
    return windows_python("tensorflow", "3.10", "--no-deps", *_wheels("tensorflow"))


@pytest.fixture(scope="session")
def nvidia_dlls():
    """NVIDIA's real libraries from the pinned wheels, by file name. Shared: link to them, do not change them."""
    wheels = _wheels("cuda")
    folder = cached("nvidia", wheels, lambda target: install_wheels(target, "3.10", "--no-deps", *wheels))
    return {path.name: path for path in folder.glob("nvidia/*/bin/*.dll")}


def _wheels(group):
    return downloaded(recipes("windows")[0].pins(group))
