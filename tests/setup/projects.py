"""A project, and packages for it on the lab's mirror."""

from pathlib import Path

import pytest

from tests.fakes.lab import PYTHON, tensorflow_files

IN_TIME = "2024-01-10"
"""While TensorFlow 2.15 was the newest."""
TOO_LATE = "2025-06-01"


def offer(lab, name, version, day=IN_TIME, requires=(), code=""):
    """Put a package on the mirror that is in no recipe."""
    files = tensorflow_files() if name == "tensorflow" else {f"{name.replace('-', '_')}/__init__.py": code}
    return unlisted(lab, lab.mirror.add_wheel("tensorflow", name, version, files, requires), day)


def offer_build_tools(lab):
    offer(lab, "setuptools", "70.0")
    offer(lab, "wheel", "0.40")


def unlisted(lab, pin, day=IN_TIME):
    lab.mirror.other_pins.append(lab.mirror.pins.pop())
    lab.mirror.days = (lab.mirror.days or {}) | {pin.file: day}
    return pin


def installed(prefix):
    records = Path(prefix, f"lib/python{PYTHON}/site-packages").glob("*.dist-info")
    return dict(record.stem.split("-") for record in records)


@pytest.fixture
def project(lab):
    folder = Path(lab.folder, "My Paper")
    folder.mkdir()
    offer(lab, "tensorflow", "2.15.0", requires=["numpy>=1.23,<2"])
    offer(lab, "tqdm", "4.0")
    offer(lab, "tqdm", "5.0", TOO_LATE)
    lab.prefix = lab.prefix.with_name("tf-gpu-my-paper")

    def write(*lines, code="import tensorflow"):
        (folder / "requirements.txt").write_text("\n".join(["tensorflow==2.15.0", *lines]))
        (folder / "train.py").write_text(code)
        return folder

    return write


def set_up(wizard, folder, *options):
    return wizard("setup", "--project", folder, "--no-extras", "--yes", *options)
