"""Advice for people who work in WSL2: the right side of the PC, the right shell, and one plan."""

import json
from dataclasses import replace

import pytest

from tests.advice.test_commands import in_project, too_new_for_windows
from tests.fakes.machines import RTX_3060, RTX_5070, Ubuntu
from tests.helpers import findings_of
from tests.wsl.windows import gaming_pc, install_wsl, register
from wizard.diagnose.choice import choose_release
from wizard.diagnose.driver import driver_findings
from wizard.errors import InputError
from wizard.host.journal_file import Entry, write_entries
from wizard.plan.wsl_route import wsl_route
from wizard.scan import scan
from wizard.snapshot import HiddenDriver

OLD_DRIVER = "CUDA driver version is insufficient for CUDA runtime version"


def in_wsl(driver="580.97"):
    pc = Ubuntu("wsl").fit_card(RTX_3060).install_driver(driver)
    pc.python = pc.install_python("3.12.3")
    return pc


def first_finding(cli, *words, pc):
    return json.loads(cli(*words, "--json", pc=pc)[1])["findings"][0]


def explained(cli, tmp_path, log, pc):
    (tmp_path / "log.txt").write_text(log)
    return first_finding(cli, "explain", str(tmp_path / "log.txt"), pc=pc)


def test_a_log_that_is_read_in_wsl_gets_no_linux_driver(cli, tmp_path):
    finding = explained(cli, tmp_path, OLD_DRIVER, in_wsl())
    assert finding["commands"][0].startswith("explorer.exe")
    assert "never inside WSL" in finding["cautions"][0]


def test_the_python_that_was_typed_is_kept(cli, tmp_path):
    log = "sam@pc:~$ python3 train.py\nCannot dlopen some GPU libraries."
    assert explained(cli, tmp_path, log, in_wsl())["commands"] == ["tf-gpu-wizard setup --repair python3"]


def test_python_means_python3_where_there_is_no_other():
    pc = in_wsl()
    assert scan(pc, "python").selected == scan(pc, "python3").selected


def test_a_python_for_windows_is_refused_by_name():
    pc = in_wsl()
    pc.write("/mnt/c/work/.venv/Scripts/python.exe")
    with pytest.raises(InputError, match="a Python for Windows"):
        scan(pc, "/mnt/c/work/.venv/Scripts/python.exe")


def test_a_python_that_pip_refuses_to_change_gets_a_new_environment(cli):
    pc = in_wsl()
    pc.install_tensorflow(pc.python, "2.20.0", numpy="2.2.6")
    assert "-m pip install" in first_finding(cli, "check", pc=pc)["commands"][-1]
    pc.write("/usr/lib/python3.12/EXTERNALLY-MANAGED")
    assert first_finding(cli, "check", pc=pc)["commands"] == ["tf-gpu-wizard setup --tensorflow 2.20"]


def test_an_old_driver_does_not_change_the_release_that_windows_was_promised():
    windows = install_wsl(gaming_pc(RTX_3060, "516.94"))
    register(windows, "Ubuntu")
    inside = replace(scan(in_wsl("516.94")), distribution="Ubuntu")
    assert choose_release(inside).build.release == wsl_route(scan(windows)).target.build.release


def test_wsl_1_is_named_and_not_taken_for_a_missing_driver():
    pc = Ubuntu("wsl")
    pc.write("/proc/sys/kernel/osrelease", "4.4.0-19041-Microsoft\n")
    pc.variables["WSL_DISTRO_NAME"] = "Debian"
    assert "wsl --set-version Debian 2" in str(findings_of(pc)[0].fixes[0])


def test_cudas_stub_is_blamed_before_a_linux_driver_that_is_not_in_the_way():
    snapshot = scan(in_wsl())
    hidden = HiddenDriver("/usr/lib/wsl/lib/libcuda.so.1", "/usr/local/cuda/lib64/stubs/libcuda.so.1", "")
    driver = replace(snapshot.driver, hidden=hidden, linux_driver="/usr/lib/x86_64-linux-gnu/libcuda.so.535.183.01")
    found = driver_findings(replace(snapshot, driver=driver), None, (12, 5))
    assert {each.code: each.severity for each in found} == {"driver-hidden": "error", "wsl-linux-driver": "warning"}


def test_an_rtx_50_goes_to_wsl_whichever_python_windows_has(cli):
    pc = gaming_pc(RTX_5070)
    pc.install_python("3.12.3")
    assert first_finding(cli, "check", pc=pc)["commands"] == ["tf-gpu-wizard setup --wsl --tensorflow 2.21"]


def test_advice_about_wsl_that_is_given_in_windows_leads_into_wsl(cli):
    finding = first_finding(cli, "compat", "--os", "wsl", "--gpu", "RTX 5070", "--tensorflow", "2.20", pc=gaming_pc())
    assert finding["commands"] == ["tf-gpu-wizard setup --wsl"]


def test_a_project_that_was_set_up_in_wsl_is_pointed_there():
    pc = register(install_wsl(too_new_for_windows()), "Ubuntu")
    assert not in_project(pc, "2.19.0")[1].advice.cautions
    write_entries(pc, [Entry("files", "private", "/home/sam/tf-gpu-sam", distribution="Ubuntu", done=True)])
    assert "run --distribution Ubuntu" in str(in_project(pc, "2.19.0")[1].advice.cautions[0])


def test_the_activated_python_is_repaired_from_wsls_own_terminal(cli, tmp_path):
    log = "sam@pc:/mnt/c/work$ python train.py\nCannot dlopen some GPU libraries."
    assert explained(cli, tmp_path, log, gaming_pc())["commands"] == ["tf-gpu-wizard setup --repair python"]
