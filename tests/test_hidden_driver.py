"""A working driver behind another libcuda.so.1."""

import json
import posixpath
from dataclasses import replace
from unittest.mock import Mock

import pytest

from tests.fakes.h100 import ANSWERS, with_h100
from tests.helpers import codes, errors_of, findings_of, words
from wizard.diagnose.rules import diagnose
from wizard.host.base import Binary
from wizard.plan.routes import guided_routes
from wizard.scan import scan

OWN = "/usr/lib/x86_64-linux-gnu"
WRONG = "/usr/local/cuda/other"


def hidden_by(kind, variable=None, own_answer="healthy"):
    """A PC whose loader comes to the wrong copy first: through this LD_LIBRARY_PATH, or else through ldconfig."""
    pc = with_h100()
    for folder in (OWN, WRONG):
        pc.write(f"{folder}/libcuda.so.1", Binary(64))
    if variable:
        pc.variables["LD_LIBRARY_PATH"] = variable
    else:
        pc.linker_folders.insert(0, WRONG)

    def answer(environ):
        searched = [*environ.get("LD_LIBRARY_PATH", "").split(":"), *pc.linker_folders]
        first = next(folder for folder in map(posixpath.normpath, searched) if folder in (OWN, WRONG))
        return ANSWERS[own_answer if first == OWN else kind]["cuda"]

    pc.cuda = answer
    return pc


def first_command(pc):
    (step,) = [step for step in guided_routes(scan(pc))[0].steps if step.key == "driver"]
    assert not step.admin
    return step.instructions[0].command


@pytest.mark.parametrize("kind", ["stub", "compat"])
def test_the_variable_is_to_blame_and_not_the_driver(kind):
    pc = hidden_by(kind, f"/opt/a:{WRONG}/:/opt/b")
    assert errors_of(pc) == ["driver-hidden"]
    assert f"{WRONG}/libcuda.so.1" in words(findings_of(pc)[0])
    assert first_command(pc) == "export LD_LIBRARY_PATH=/opt/a:/opt/b"
    pc.variables["LD_LIBRARY_PATH"] = "/opt/a:/opt/b"
    assert errors_of(pc) == []


def test_a_copy_that_ldconfig_puts_first_is_overtaken():
    assert first_command(hidden_by("compat")) == f"export LD_PRELOAD={OWN}/libcuda.so.1"


def test_a_folder_that_tensorflow_needs_stays_in_the_variable():
    pc = hidden_by("stub", WRONG)
    pc.write(f"{WRONG}/libcudart.so.12", Binary(64))
    assert first_command(pc) == f"export LD_PRELOAD={OWN}/libcuda.so.1"


def test_where_no_copy_works_the_driver_is_to_blame():
    assert errors_of(hidden_by("compat", WRONG, own_answer="compat")) == ["driver-mismatch"]
    pc = hidden_by("stub", WRONG)
    pc.remove(f"{OWN}/libcuda.so.1")
    assert errors_of(pc) == ["driver-missing"]


def test_check_prints_the_command_and_its_snapshot_keeps_the_cause(cli, tmp_path):
    printed = cli("check", "--json", pc=hidden_by("stub", f"{WRONG}:/opt/a"))[1]
    assert json.loads(printed)["findings"][0]["commands"] == ["export LD_LIBRARY_PATH=/opt/a"]
    saved = tmp_path / "snapshot.json"
    saved.write_text(printed, encoding="utf-8")
    assert "[driver-hidden]" in cli("check", "--from", saved)[1]


def test_in_wsl_a_linux_driver_is_to_be_removed_and_not_overtaken():
    snapshot = scan(hidden_by("compat"))
    in_wsl = replace(snapshot, os="wsl", driver=replace(snapshot.driver, linux_driver=f"{WRONG}/libcuda.so.1"))
    assert codes(diagnose(in_wsl)) == ["wsl-linux-driver"]


def test_ldconfig_is_asked_once(monkeypatch):
    pc = hidden_by("compat")
    monkeypatch.setattr(pc, "output_of", Mock(wraps=pc.output_of))
    assert scan(pc).driver.hidden
    assert [call.args[0] for call in pc.output_of.call_args_list] == [["/sbin/ldconfig", "-p"]]
