"""What real Windows PCs do: Eco mode, Smart App Control, old runtimes, OneDrive and crowded folders."""

import errno
import os
from types import SimpleNamespace

import pytest

from tests.fakes.machines import RTX_3060, RTX_5070, Ubuntu, Windows, working_windows
from tests.helpers import codes, errors_of, findings_of, words
from wizard.diagnose.causes import hardware, system
from wizard.diagnose.choice import choose_release
from wizard.diagnose.rules import diagnose
from wizard.explain import findings_in_log
from wizard.host.base import Binary, PciDevice, ProgramBlocked
from wizard.host.process import start_failure
from wizard.plan.model import Target
from wizard.plan.routes import plan_routes
from wizard.plan.system_steps import vc_runtime_step
from wizard.project import read_project
from wizard.scan import interpreters, scan
from wizard.snapshot import Snapshot
from wizard.verify.runner import verify

DISPLAY_CLASS = r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}"
SHELL_FOLDERS = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Explorer\User Shell Folders"
POLICY = r"HKLM\SYSTEM\CurrentControlSet\Control\CI\Policy"
NO_DEVICE = {"error": 100, "cards": []}


def laptop_in_eco_mode(nvml_error, cuda, card=RTX_3060):
    pc = Windows()
    pc.set_registry(rf"{DISPLAY_CLASS}\0001", ProviderName="NVIDIA", DriverVersion="32.0.15.8097")
    pc.unplugged = [PciDevice(card, True)] if card else []
    pc.nvml = {"error": nvml_error}
    pc.cuda = cuda
    return pc


@pytest.mark.parametrize("card", [RTX_3060, None])
@pytest.mark.parametrize(("nvml_error", "cuda"), [(4, NO_DEVICE), (9, NO_DEVICE), (12, {"error": None})])
def test_a_switched_off_card_is_not_no_card(nvml_error, cuda, card):
    snapshot = Snapshot.from_json(scan(laptop_in_eco_mode(nvml_error, cuda, card)).to_json())
    findings = diagnose(snapshot)
    assert findings[0].cause is hardware.CARD_SWITCHED_OFF
    assert {"no-nvidia-gpu", "driver-missing"}.isdisjoint(codes(findings))
    assert choose_release(snapshot).gpu
    step = plan_routes(snapshot)[0].steps[0]
    assert (str(step.title), step.admin) == ("Switch the graphics card on", False)


def test_the_remembered_card_chooses_the_route():
    assert plan_routes(scan(laptop_in_eco_mode(4, NO_DEVICE, RTX_5070)))[0].key == "wsl"


def test_an_earlier_card_does_not_count_beside_a_fitted_one():
    pc = working_windows()
    pc.unplugged = [PciDevice(RTX_5070, True)]
    assert [card.device_id for card in scan(pc).cards] == [RTX_3060]


def test_a_remembered_audio_function_is_no_card():
    pc = Windows()
    pc.unplugged = [PciDevice("228e", False)]
    assert errors_of(pc)[0] == "no-nvidia-gpu"


def test_a_linux_laptop_with_its_card_off_the_bus_is_not_sent_to_secure_boot():
    pc = Ubuntu()
    pc.nvml = {"error": 9}
    pc.cuda = NO_DEVICE
    assert findings_of(pc)[0].cause is hardware.CARD_SWITCHED_OFF


@pytest.mark.parametrize(("state", "warnings"), [(0, []), (1, ["blocked-by-policy"]), (2, [])])
def test_smart_app_control_is_a_warning_only_while_it_blocks(state, warnings):
    pc = working_windows()
    pc.set_registry(POLICY, VerifiedAndReputablePolicyState=state)
    findings = findings_of(pc)
    assert (codes(findings), codes(findings, "warning")) == ([], warnings)


@pytest.mark.parametrize(
    "sentence",
    [
        "アプリケーション制御ポリシーによってこのファイルがブロックされました。",
        "애플리케이션 제어 정책에서 이 파일을 차단했습니다.",
        "应用程序控制策略已阻止此文件。",
        "應用程式控制原則已封鎖此檔案。",
        "Eine Anwendungssteuerungsrichtlinie hat diese Datei blockiert.",
        "Una directiva de Control de aplicaciones bloqueó este archivo.",
        "Uma política de Controle de Aplicativo bloqueou este arquivo.",
        "Une stratégie de contrôle d\u2019application a bloqué ce fichier.",
        "Политика управления приложениями заблокировала этот файл.",
        "? (0x800711C7)",
        "? (os error 4551)",
        "[WinError 1260] ?",
    ],
)
def test_a_blocked_file_is_not_blamed_on_visual_c(sentence):
    log = f"ImportError: DLL load failed while importing _pywrap_tensorflow_internal: {sentence}"
    assert codes(findings_in_log(log)) == ["blocked-by-policy"]


def refusal(number):
    error = OSError(errno.EINVAL, f"[WinError {number}] in the user's language")
    error.winerror = number
    return error


def test_a_program_that_windows_refuses_is_named():
    blocked = start_failure(refusal(4551), r"C:\tf-gpu\uv.exe")
    assert isinstance(blocked, ProgramBlocked)
    assert r"blocked C:\tf-gpu\uv.exe, through Smart App Control" in blocked.explanation()
    other = start_failure(refusal(193), "uv.exe")
    assert (isinstance(other, ProgramBlocked), other.filename) == (False, "uv.exe")


def test_the_live_test_names_the_policy_that_keeps_python_from_starting():
    pc = working_windows()
    snapshot = scan(pc)

    def refuse(command, _environ):
        raise start_failure(refusal(4551), command[0])

    pc.start = refuse
    assert codes(verify(pc, snapshot).findings)[0] == "blocked-by-policy"


@pytest.mark.parametrize(
    ("tensorflow", "runtime", "is_too_old"),
    [("2.19.0", "14.29.30133.0", True), ("2.19.0", "14.40.33810.0", False), ("2.18.0", "14.29.30133.0", False)],
)
def test_the_visual_c_runtime_is_judged_by_its_version(tensorflow, runtime, is_too_old):
    pc = Windows()
    pc.install_vc_runtime(runtime)
    python = pc.install_python("3.12.4")
    snapshot = scan(pc.install_tensorflow(python, tensorflow, numpy="2.0.2"))
    found = [str(each.title) for each in diagnose(snapshot) if each.cause is system.VC_RUNTIME_TOO_OLD]
    assert ["14.29 is too old" in title for title in found] == ([True] if is_too_old else [])
    build = choose_release(snapshot, releases=[(2, int(tensorflow.split(".")[1]))]).build
    assert bool(vc_runtime_step(snapshot, Target(build, python, snapshot.environment.prefix))) == is_too_old


@pytest.mark.parametrize(
    ("own", "windows", "causes"), [("14.27.1", "14.44.1", [system.OWN_VC_RUNTIME_TOO_OLD]), ("14.44.1", "14.27.1", [])]
)
def test_condas_own_runtime_counts_before_that_of_windows(own, windows, causes):
    pc = Windows()
    pc.install_vc_runtime(windows)
    python = pc.make_conda_environment("tf", "3.12.4")
    pc.write(python.replace("python.exe", "msvcp140.dll"), Binary(64, file_version=own))
    pc.install_tensorflow(python, "2.19.0", numpy="2.0.2")
    assert [each.cause for each in findings_of(pc) if each.code == "vcredist-missing"] == causes


def with_onedrive(desktop=r"OneDrive - Some University\デスクトップ"):
    """A PC with a virtual environment and a CUDA on a Desktop that OneDrive has moved."""
    pc = Windows().fit_card(RTX_3060).install_driver()
    pc.variables["USERPROFILE"] = pc.home()
    pc.set_registry(SHELL_FOLDERS, Desktop=rf"%USERPROFILE%\{desktop}", Personal=r"D:\문서")
    pc.desktop = rf"{pc.home()}\{desktop}"
    pc.python = pc.make_venv(rf"{pc.desktop}\course\.venv", pc.install_python("3.10.11"), "3.10.11")
    pc.install_cudnn("8.1.0", pc.install_cuda("11.2", folder=rf"{pc.desktop}\cuda\bin"))
    return pc.install_tensorflow(pc.python, "2.10.1")


def test_desktop_and_documents_are_found_in_any_language():
    pc = with_onedrive()
    pc.install_cudnn("8.9.7", r"D:\문서\cudnn-8.9\bin")
    snapshot = scan(pc)
    assert (snapshot.selected, snapshot.system.documents) == (pc.python, r"D:\문서")
    assert "8.9.7" in [each.version for each in snapshot.libraries]


def test_linux_names_its_folders_in_a_file():
    pc = Ubuntu()
    pc.write("/home/sam/.config/user-dirs.dirs", '# XDG_DESKTOP_DIR="/no"\nXDG_DESKTOP_DIR="$HOME/桌面"\n')
    assert (pc.user_folder("Desktop"), pc.user_folder("Documents")) == ("/home/sam/桌面", "/home/sam/Documents")


def test_a_scan_downloads_no_cloud_file_and_calls_none_damaged():
    pc = with_onedrive()
    pc.free_up_space(pc.desktop)
    findings = findings_of(pc)
    assert pc.downloaded == []
    assert any(pc.python in words(each) for each in findings if each.code == "could-not-check")
    assert [each.cause for each in findings if each.severity == "error"] == [system.NOT_FOUND_SO_FAR]


def test_of_a_chosen_python_in_the_cloud_only_small_files_are_read():
    pc = with_onedrive()
    pc.free_up_space(pc.desktop)
    findings = findings_of(pc, pc.python)
    assert (codes(findings), set(codes(findings, "warning"))) == ([], {"could-not-check"})
    assert all(r"\.venv" in path and not path.endswith(".dll") for path in pc.downloaded)


def test_the_scans_reader_of_projects_leaves_cloud_files_alone(tmp_path, monkeypatch):
    (tmp_path / "requirements.txt").write_text("tensorflow==2.4.1")
    (tmp_path / "train.py").write_text("import tensorflow")
    real_stat = os.stat

    def stat(path, **options):
        status = real_stat(path, **options)
        if str(path).endswith("train.py"):
            return SimpleNamespace(
                st_mode=status.st_mode, st_size=status.st_size, st_mtime=status.st_mtime, st_file_attributes=0x400020
            )
        return status

    monkeypatch.setattr(os, "stat", stat)
    assert [each.place.file for each in read_project(tmp_path, local_only=True).unread] == ["train.py"]
    assert not read_project(tmp_path).unread


def test_the_install_managers_alias_stands_for_its_python():
    pc = Windows()
    manager = rf"{pc.variables['LOCALAPPDATA']}\Python"
    python = pc.install_python("3.14.0", rf"{manager}\pythoncore-3.14-64")
    pc.write(alias := rf"{manager}\bin\python.exe", Binary(64))
    pc.write(f"{alias}.__target__", python)
    pc.add_to_path(rf"{manager}\bin", user=True)
    for choice in (None, alias, "python"):
        assert [(each.python, each.version) for each in scan(pc, choice).environments] == [(python, "3.14.0")]
    pc.remove(python)
    assert scan(pc).environments == ()


@pytest.mark.parametrize(("name", "is_found"), [("zebra", False), ("zebra-env", True)])
def test_a_search_that_was_cut_short_says_so(monkeypatch, name, is_found):
    monkeypatch.setattr(interpreters, "_MOST_FOLDERS_TRIED", 20)
    pc = Ubuntu().fit_card(RTX_3060).install_driver("580.95.05")
    for number in range(50):
        pc.write(f"/home/sam/photos-{number}/1.jpg")
    python = pc.make_venv(f"/home/sam/{name}", pc.install_python("3.12.3"), "3.12.3")
    findings = findings_of(pc.install_tensorflow(python, "2.22.0", numpy="2.2.6"))
    assert any("/home/sam" in words(each) for each in findings if each.code == "could-not-check")
    causes = [each.cause for each in findings if each.code == "tf-not-installed"]
    assert causes == ([] if is_found else [system.NOT_FOUND_SO_FAR])
