"""A project that needs a webcam or Windows' desktop, on its way to WSL2."""

import json
from dataclasses import replace

import pytest

from tests.fakes.machines import RTX_3060, RTX_5070, Ubuntu
from tests.test_tf1_mode import job_for
from tests.wsl.windows import gaming_pc
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import situation_of
from wizard.plan.advice import advise
from wizard.project import read_project
from wizard.scan import scan
from wizard.scan.disk import Disk
from wizard.scan.project_needs import probe_project

WEBCAM = "camera = cv2.VideoCapture(0)"
NO_WEBCAM = "detect.py, line 2 opens a webcam, and WSL2 has none."


@pytest.fixture
def project(tmp_path):
    def write(code, tensorflow="2.17.1"):
        (tmp_path / "requirements.txt").write_text(f"tensorflow=={tensorflow}\n")
        (tmp_path / "detect.py").write_text(f"import cv2, tensorflow\n{code}\n")
        return str(tmp_path)

    return write


def answer(cli, path, system="windows", card="RTX 3060"):
    return json.loads(cli("needs", path, "--json", "--os", system, "--gpu", card, "--driver", "581.15")[1])


def warnings_in(answer):
    return [each for each in answer["findings"] if each["code"] == "project-needs-windows"]


@pytest.mark.parametrize(
    ("code", "line", "module"),
    [
        (WEBCAM, 2, None),
        ("def main():\n    cv2.VideoCapture( 1 + cv2.CAP_DSHOW)", 3, None),
        ("stream = VideoStream(src=0).start()", 2, None),
        (f"# {WEBCAM}\ncv2.VideoCapture('0.mp4')\ncv2.VideoCapture(path)", None, None),
        ("import winsound", None, "winsound"),
        ("from win32com.client import Dispatch", None, "win32com"),
        ("import pyautogui", None, "pyautogui"),
        ("try:\n    import winsound\nexcept ImportError:\n    pass", None, None),
    ],
)
def test_the_lines_are_found(project, code, line, module):
    needs = read_project(project(code))
    assert (needs.webcam and needs.webcam.line, needs.windows_import and needs.windows_import.module) == (line, module)


def test_a_plan_for_wsl_warns_and_gives_the_command_for_windows_itself(cli, project):
    (finding,) = warnings_in(answer(cli, project(WEBCAM)))
    assert finding["evidence"] == [NO_WEBCAM]
    assert finding["wizard_command"].startswith("tf-gpu-wizard setup --cpu --project ")


@pytest.mark.parametrize(("system", "tensorflow"), [("windows", "2.10.1"), ("linux", "2.17.1")])
def test_a_plan_that_needs_no_wsl_does_not(cli, project, system, tensorflow):
    assert warnings_in(answer(cli, project(WEBCAM, tensorflow), system)) == []


def test_wsl_as_another_way_says_what_it_breaks(cli, project):
    ways = answer(cli, project(WEBCAM, "2.10.1"))["alternatives"]
    assert [way["breaks"] for way in ways if way["where"] == "wsl"] == [[NO_WEBCAM]]


def test_set_up_says_so_before_wsl_is_installed(cli, project, monkeypatch):
    needs = read_project(project(WEBCAM))
    monkeypatch.setattr("wizard.setup.wishes.read_project", lambda *_arguments: needs)  # the fake PC has no such folder
    status, output, _errors = cli("setup", "--project", "paper", "--yes", pc=gaming_pc())
    assert status == 2
    assert output.index(NO_WEBCAM) < output.index("wsl --install")


@pytest.mark.parametrize("system", ["wsl", "linux"])
def test_the_plan_from_inside_wsl_has_the_caution(project, system):
    job = job_for(Ubuntu(system).fit_card(RTX_3060).install_driver("581.15"), project(WEBCAM))
    assert any(NO_WEBCAM in str(each) for each in job.cautions) == (system == "wsl")


@pytest.mark.parametrize(
    ("code", "tensorflow", "release", "where"),
    [("", "2.*", "2.21", "wsl"), ("", "2.10.1", "2.10", "native"), (WEBCAM, "2.*", "2.10", "native")],
)
def test_needs_and_check_send_an_rtx_50_to_the_same_place(cli, project, code, tensorflow, release, where):
    folder = project(code, tensorflow)
    plan = answer(cli, folder, card="RTX 5070")["plan"]
    assert (plan["tensorflow"].rpartition(".")[0], plan["where"]) == (release, where)

    pc = gaming_pc(RTX_5070)
    python = pc.install_python("3.10.11")
    snapshot = replace(scan(pc, python), project=probe_project(Disk(pc), folder))
    findings = advise(diagnose(snapshot), situation_of(snapshot))
    fix = next(str(each.fixes[0]) for each in findings if each.code == "tf-not-installed")
    assert release in fix
    assert ("WSL2" in fix) == (where == "wsl")
