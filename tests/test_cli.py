import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from scripts.checkout import ROOT
from tests.fakes.machines import RTX_3060, Windows, working_windows
from tests.fakes.tensorflow import behaves, failing_at


def test_check_prints_one_object_with_what_it_found(cli):
    status, out, err = cli("check", "--json", pc=working_windows(cudnn="8.0.5"))
    report = json.loads(out)
    assert (status, err, report["format"]) == (1, "", 1)
    assert report["findings"][0]["code"] == "cudnn-version"
    assert {"severity", "title", "evidence", "fix"} <= report["findings"][0].keys()
    assert all(report[key] for key in ("cards", "driver", "libraries", "environments"))


def test_check_as_text(cli):
    status, out, _err = cli("--lang", "en", "check", pc=working_windows())
    assert status == 0
    assert "RTX 3060" in out


def test_names_cannot_send_escape_codes_to_the_terminal(cli):
    pc = Windows().fit_card(RTX_3060).install_driver()
    pc.nvml["cards"][0]["name"] = "\x1b[2J{card}"
    assert "?[2J{card}" in cli("check", pc=pc)[1]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_report_gives_the_same_findings(cli, tmp_path, encoding):
    saved = cli("check", "--json", pc=working_windows(cuda="12.4"))
    (tmp_path / "report").write_text(saved[1], encoding)
    status, output, _errors = cli("check", "--json", "--from", tmp_path / "report")
    expected = json.loads(saved[1])
    for finding in expected["findings"]:  # a report hands its reader nothing to type
        finding.update(commands=[], wizard_command=None, cautions=[])
    assert (status, json.loads(output)) == (saved[0], expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b"\x89PNG\xff", "damaged"),
        (b"[" * 10**5, "damaged"),
        (b"[]", "not a report"),
        (b'{"format": 2, "environments": []}', "newer wizard"),
        (b'{"format": 1, "os": "windows", "environments": [], "cards": [{"name": 3}]}', "cards.name"),
    ],
    ids=range(6),
)
def test_a_bad_report_is_refused_with_its_cause(cli, tmp_path, content, message):
    if content:
        (tmp_path / "report").write_bytes(content)
    status, out, err = cli("check", "--json", "--from", tmp_path / "report")
    assert (status, out) == (2, "")
    assert message in err


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["--os", "windows", "--tensorflow", "2.10.0rc1", "--cuda", "v11.2", "--cudnn", "8.x"], 0),
        (["--os", "windows", "--tensorflow", "2.11"], 1),
        (["--os", "linux", "--driver", "None"], 1),
        (["--os", "windows", "--cuda", "eleven"], 2),
        (["--os", "mac"], 2),
        ([], 2),
    ],
)
def test_compat_exit_status(cli, arguments, status):
    assert cli("compat", *arguments)[0] == status


def test_verify_reports_and_draws(cli, tmp_path, qapp):
    pc = working_windows()
    pc.run_tensorflow = behaves()
    status, out, _err = cli("verify", "--json", "--chart", tmp_path / "chart.png", pc=pc)
    assert (status, json.loads(out)["gpu_computed"]) == (0, True)
    assert (tmp_path / "chart.png").read_bytes().startswith(b"\x89PNG")
    pc.run_tensorflow = behaves(failing_at("lstm", error="UnknownError"))
    status, out, _err = cli("verify", pc=pc)
    assert status == 1
    assert "Processor only" in out


def test_verify_refuses_a_bad_chart_path_before_it_starts(cli, tmp_path):
    pc = working_windows()
    assert cli("verify", "--chart", tmp_path / "absent" / "chart.png", pc=pc)[0] == 2
    assert pc.started == []


def test_verify_with_no_python(cli):
    status, out, _err = cli("verify", "--json")
    assert status == 1
    assert "python-missing" in out


def test_an_unexpected_error_becomes_a_sentence_and_a_log(cli, tmp_path, monkeypatch):
    class Broken(Windows):
        def home(self):
            raise RuntimeError("boom")

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    pc = Windows()
    pc.__class__ = Broken
    status, _out, err = cli("check", pc=pc)
    (log,) = tmp_path.iterdir()
    assert status == 2
    assert str(log) in err
    assert "RuntimeError: boom" in log.read_text(encoding="utf-8")


def test_a_stored_snapshot_of_format_1_opens_whole(cli):
    def holds(now, stored):
        if isinstance(stored, dict):
            return all(holds(now[key], value) for key, value in stored.items())
        if isinstance(stored, list):
            return all(holds(*pair) for pair in zip(now, stored, strict=True))
        return now == stored

    path = Path(__file__).parent / "formats/snapshot-1.json"
    report = json.loads(cli("check", "--json", "--from", path)[1])
    assert report["findings"][0]["code"] == "cudnn-version"
    assert holds(report, json.loads(path.read_text(encoding="utf-8")))


def test_a_users_file_does_not_take_the_place_of_a_module_that_the_wizard_imports(tmp_path):
    for name in ("random.py", "argparse.py"):
        (tmp_path / name).write_text("raise SystemExit('the file of the user ran')")
    command = [sys.executable, "-m", "wizard", "--help"]
    done = subprocess.run(command, cwd=tmp_path, env={**os.environ, "PYTHONPATH": str(ROOT)}, capture_output=True)
    assert done.returncode == 0, done.stderr
