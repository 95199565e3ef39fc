"""What the scan finds on made-up PCs."""

import json
import time

import pytest

from tests.fakes.host import HANG
from tests.fakes.machines import (
    GIB,
    GT_630,
    GTX_1080,
    RTX_3060,
    SYSTEM32,
    Ubuntu,
    Windows,
    working_ubuntu,
    working_windows,
)
from tests.helpers import codes, errors_of, findings_of, words
from wizard.diagnose.layers import stack_layers
from wizard.diagnose.rules import diagnose
from wizard.errors import InputError
from wizard.host.base import Binary, PciDevice
from wizard.host.fresh_environ import refresh
from wizard.scan import scan
from wizard.snapshot import Snapshot


@pytest.mark.parametrize("make", [working_windows, working_ubuntu])
def test_a_working_pc_has_nothing_to_report_and_round_trips(make):
    snapshot = scan(make())
    findings = diagnose(snapshot)
    assert codes(findings) == codes(findings, "warning") == []
    assert {layer.status for layer in stack_layers(snapshot, findings)} == {"ok"}
    assert Snapshot.from_json(json.loads(json.dumps(snapshot.to_json()))) == snapshot


def test_a_card_without_a_driver_is_named_from_its_pci_id():
    pc = Windows().fit_card(RTX_3060)
    pc.pci.append(PciDevice("228e", False))  # the card's audio function
    snapshot = scan(pc)
    assert [(card.name, card.capability) for card in snapshot.cards] == [("NVIDIA GeForce RTX 3060", "8.6")]
    assert codes(diagnose(snapshot)) == ["driver-missing", "python-missing", "cuda-missing", "cudnn-missing"]


def test_a_card_newer_than_the_pci_table_is_still_a_card():
    pc = Windows().fit_card("3fff")
    assert "gpu-unknown" in codes(findings_of(pc), "warning")


def test_no_card_brings_no_advice_about_drivers_or_cuda():
    assert errors_of(Windows()) == ["no-nvidia-gpu", "python-missing"]


def test_wsl_cannot_see_the_bus_so_it_blames_the_windows_driver():
    first = findings_of(Ubuntu("wsl"))[0]
    assert first.code == "driver-missing"
    assert "never inside WSL" in words(first)


def test_cards_are_matched_by_bus_id_whatever_their_order():
    pc = Windows().fit_card(GT_630).fit_card(RTX_3060).install_driver()
    pc.cuda["cards"].reverse()
    for card in pc.nvml["cards"]:
        card |= {"capability": None, "name": None}
    snapshot = scan(pc)
    assert [(card.bus_id, card.capability) for card in snapshot.cards] == [
        ("0000:01:00.0", "2.1"),
        ("0000:02:00.0", "8.6"),
    ]
    assert "gpu-too-old" in codes(diagnose(snapshot), "info")


def test_without_nvml_the_windows_driver_version_comes_from_the_registry():
    pc = working_windows()
    pc.nvml = {"error": 12}
    key = r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}"
    pc.set_registry(key + r"\0000", ProviderName="Intel Corporation", DriverVersion="31.0.101.2111")
    pc.set_registry(key + r"\0001", ProviderName="NVIDIA", DriverVersion="27.21.14.7141")
    assert scan(pc).driver.version == "471.41"
    assert errors_of(pc) == []


@pytest.mark.parametrize(
    ("nvml", "cuda", "code"),
    [(18, 804, "driver-mismatch"), (9, 100, "driver-missing"), (0, 100, "no-gpu-visible"), (12, 0, "driver-mismatch")],
)
def test_driver_faults(nvml, cuda, code):
    pc = working_ubuntu()
    pc.nvml = {"error": nvml} if nvml else pc.nvml
    pc.cuda = {"error": cuda, "cards": []} if cuda else pc.cuda
    assert errors_of(pc) == [code]


def test_a_disabled_card_is_not_blamed_on_the_driver():
    pc = working_windows()
    pc.pci[0] = pc.pci[0]._replace(problem=22)
    pc.nvml, pc.cuda = {"error": 9}, {"error": 100, "cards": []}
    assert "Device Manager" in words(findings_of(pc)[0])


@pytest.mark.parametrize(
    ("value", "hidden"), [("-1", 1), ("", 1), ("1", 1), ("x,0", 1), ("0", 0), ("0,7", 0), ("GPU-8f", 0)]
)
def test_visible_devices(value, hidden):
    pc = working_ubuntu()
    pc.variables["CUDA_VISIBLE_DEVICES"] = value
    assert errors_of(pc) == ["gpu-hidden"] * hidden


def test_only_compute_programs_are_named_on_windows():
    processes = [{"pid": 4, "name": "explorer.exe", "memory": None}, {"pid": 77, "name": "python.exe", "memory": None}]
    pc = working_windows().install_driver(processes=processes, free=GIB)
    (memory,) = (each for each in findings_of(pc) if each.code == "gpu-memory")
    assert "python.exe (process 77)" in words(memory)
    assert "explorer" not in words(memory)


def test_a_hung_driver_is_reported_in_time_and_never_as_fine():
    pc = working_windows()
    pc.nvml = pc.cuda = HANG
    started = time.monotonic()
    snapshot = scan(pc, time_limit=1)
    findings = diagnose(snapshot)
    assert time.monotonic() - started < 10
    assert codes(findings) == []
    assert "could-not-check" in codes(findings, "warning")
    statuses = {layer.layer: layer.status for layer in stack_layers(snapshot, findings)}
    assert (statuses["driver"], statuses["cuda"]) == ("unknown", "ok")


def test_a_failed_bus_probe_is_not_taken_for_no_card():
    class NoBus(Windows):
        def pci_devices(self):
            raise OSError("denied")

    findings = findings_of(NoBus())
    assert "no-nvidia-gpu" not in codes(findings)
    assert any("denied" in words(each) for each in findings if each.code == "could-not-check")


def test_every_kind_of_windows_python_is_found():
    pc = Windows(user="田中 太郎")
    base = pc.install_python("3.10.11")
    pc.install_python("3.8.10", r"D:\old", bits=32)
    pc.install_store_python("3.12")
    pc.make_conda_environment("ml", "3.9.18")
    pc.make_venv(rf"{pc.home()}\PycharmProjects\cats\.venv", base, "3.10.11")
    pc._python_files(rf"{pc.home()}\.pyenv\pyenv-win\versions\3.7.9", "3.7.9")
    pc._python_files(rf"{pc.home()}\AppData\Roaming\uv\python\cpython-3.13.1-windows-x86_64-none", "3.13.1")
    found = {(each.kind, each.version, each.bits) for each in scan(pc).environments}
    assert found == {
        ("system", "3.10.11", 64),
        ("system", "3.8.10", 32),
        ("store", "3.12", 64),
        ("conda", "3.9.18", 64),
        ("venv", "3.10.11", 64),
        ("pyenv", "3.7.9", 64),
        ("uv", "3.13.1", 64),
    }
    assert "python-unsupported" in errors_of(pc, r"D:\old")


def test_the_activated_environment_outranks_the_one_with_tensorflow():
    pc = working_ubuntu()
    other = pc.make_venv("/srv/project/venv", "/usr/bin/python3", "3.12.3")
    assert scan(pc).selected == pc.python
    pc.variables["VIRTUAL_ENV"] = "/srv/project/venv"
    assert scan(pc).selected == other
    assert pc.python in words(findings_of(pc)[0])


def test_the_wizards_own_environment_is_not_offered():
    pc = Ubuntu()
    pc.make_venv("/home/sam/wizard", pc.install_python("3.12.3"), "3.12.3")
    pc.own_prefix = pc.variables["VIRTUAL_ENV"] = "/home/sam/wizard"
    assert [each.python for each in scan(pc).environments] == ["/usr/bin/python3"]


@pytest.mark.parametrize("choice", ["/home/sam/tf", "~/tf/bin", "tf/bin/python", '"/home/sam/tf/"'])
def test_ways_to_name_a_python(choice):
    assert scan(working_ubuntu(), choice).selected == "/home/sam/tf/bin/python"


@pytest.mark.parametrize("choice", ["/nowhere", "/etc/os-release", "/home/sam/python-notes", ""])
def test_a_wrong_python_is_refused(choice):
    pc = working_ubuntu()
    pc.write("/home/sam/python-notes", "text")
    with pytest.raises(InputError, match="Python"):
        scan(pc, choice)


def test_every_kind_of_library_is_listed_with_its_version():
    pc = working_windows()
    pc.install_cuda("12.4", on_path=False)
    pc.install_cudnn("8.9.7", rf"{pc.home()}\Downloads\cudnn-windows-x86_64-8.9.7.29_cuda11-archive\bin")
    pc.install_cudnn("9.1.0", r"C:\Program Files\NVIDIA\CUDNN\v9.1\bin\12.4")
    pc.write(rf"{SYSTEM32}\cudnn64_7.dll", Binary(64, file_version="6.14.11.10010"))
    pc.write(r"C:\tools\cuda\bin\cudnn64_7.dll", Binary(64))
    pc.write(
        r"C:\tools\cuda\include\cudnn.h", "#define CUDNN_MAJOR 7\r\n#define CUDNN_MINOR 6\r\n#define CUDNN_PATCHLEVEL 5"
    )
    conda = pc.path.dirname(pc.make_conda_environment("ml", "3.9.18"))
    pc.write(rf"{conda}\Library\bin\cudart64_110.dll", Binary(64))
    pc.write(rf"{conda}\conda-meta\cudatoolkit-11.3.1-h0.json")
    assert {(each.kind, each.version, each.source) for each in scan(pc).libraries} == {
        ("cuda", "11.2.1", "toolkit"),
        ("cuda", "12.4.1", "toolkit"),
        ("cuda", "11.3.1", "conda"),
        ("cudnn", "8.1.0", "toolkit"),
        ("cudnn", "8.9.7", "folder"),
        ("cudnn", "9.1.0", "folder"),
        ("cudnn", "7", "system"),
        ("cudnn", "7.6.5", "folder"),
    }


@pytest.mark.parametrize(
    ("packages", "code"),
    [
        ({"numpy": "2.2.6"}, "numpy-incompatible"),
        ({"protobuf": "4.25.1"}, "protobuf-incompatible"),
        ({"keras": "2.15.0"}, "keras-incompatible"),
    ],
)
def test_packages_that_are_too_new(packages, code):
    pc = working_windows()
    assert errors_of(pc.pip_install(pc.python, **packages)) == [code]


def test_a_clash_that_only_the_metadata_objects_to_is_a_warning():
    pc = working_windows()
    pc.pip_install(pc.python, protobuf="3.20.3")
    metadata = "Requires-Dist: protobuf (<3.20,>=3.9.2)\r\n"
    pc.write(rf"{pc.site_packages(pc.python)}\tensorflow-2.10.1.dist-info\METADATA", metadata)
    assert (errors_of(pc), codes(findings_of(pc), "warning")) == ([], ["protobuf-incompatible"])


def test_tensorflow_after_the_cut_off_is_the_only_error():
    pc = working_windows("2.16.1", cuda="12.3", cudnn="8.9.7", python="3.11.9")
    findings = findings_of(pc)
    assert codes(findings) == ["tf-cpu-only"]
    assert str(findings[0].title) == "TensorFlow 2.16 cannot use a graphics card on Windows. Version 2.10 can."


def test_broken_installations():
    pc = working_windows()
    pc.remove(rf"{pc.site_packages(pc.python)}\tensorflow")
    assert errors_of(pc) == ["tf-install-broken"]
    pc.remove(rf"{pc.home()}\AppData\Local\Programs")
    assert errors_of(pc) == ["python-missing"]


def test_a_rebuilt_release_is_judged_by_its_own_header():
    pc = working_windows("2.3.0", cuda="11.0", cudnn="8.0.5", python="3.8.10", card=GTX_1080)
    assert errors_of(pc) == ["cuda-version", "cudnn-version"]
    header = "tensorflow/include/external/local_config_cuda/cuda/cuda/cuda_config.h"
    pc.write(
        f"{pc.site_packages(pc.python)}/{header}", '#define TF_CUDA_VERSION "64_110"\n#define TF_CUDNN_VERSION "64_8"'
    )
    assert errors_of(pc) == []


def test_the_system_around_tensorflow():
    pc = working_windows()
    pc.remove(rf"{SYSTEM32}\vcruntime140_1.dll")
    pc.cpu = pc.cpu._replace(avx=False)
    assert errors_of(pc) == ["cpu-no-avx", "vcredist-missing"]


def test_a_deep_folder_and_a_full_disk_are_warned_of_before_installing():
    pc = Windows().fit_card(RTX_3060)
    pc.install_store_python("3.10")
    pc.free = 10**9
    assert {"long-paths", "low-disk"} <= set(codes(findings_of(pc), "warning"))


def test_a_variable_deleted_from_the_registry_is_gone_from_a_new_terminal():
    inherited = {"PATH": "old", "CUDA_VISIBLE_DEVICES": "-1", "XLA_FLAGS": "typed"}
    at_start = {"PATH": "old", "CUDA_VISIBLE_DEVICES": "-1", "XLA_FLAGS": "stored"}
    now = {"PATH": "new", "XLA_FLAGS": "stored", "CUDA_PATH": "added"}
    assert refresh(inherited, at_start, now) == {"PATH": "new", "XLA_FLAGS": "typed", "CUDA_PATH": "added"}


def test_with_no_card_the_table_calls_for_no_other_release():
    pc = Ubuntu()
    python = pc.make_venv("/home/sam/tf", pc.install_python("3.7.12"), "3.7.12")
    snapshot = scan(pc.install_tensorflow(python, "1.13.2", gpu=False))
    needed = {layer.layer: layer.needed for layer in stack_layers(snapshot, diagnose(snapshot))}
    assert (needed["tensorflow"], needed["python"][-3:]) == ("1.13", "3.7")
