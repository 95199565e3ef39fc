"""The real host: processes, binaries, and the driver's libraries through the doubles."""

import json
import os
import subprocess
import sys

import psutil
import pytest

from scripts.checkout import ROOT
from wizard.host import local_host
from wizard.host.elf import read_elf
from wizard.scan import scan
from wizard.verify.sensors import Sensors

linux_only = pytest.mark.skipif(os.name == "nt", reason="about Linux")


def test_stopping_a_process_ends_its_descendants(qtbot):
    program = "import subprocess, sys, time; print(subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'], start_new_session=True).pid, flush=True); time.sleep(99)"  # noqa: E501
    with local_host().start([sys.executable, "-c", program], os.environ) as process:
        grandchild = psutil.Process(int(process.read(60).text))
    qtbot.waitUntil(lambda: not grandchild.is_running() or grandchild.status() == psutil.STATUS_ZOMBIE)


def test_output_that_is_not_utf_8_still_arrives():
    program = "import sys; sys.stdout.buffer.write(b'a\\xff\\r\\nb')"
    lines = local_host().output_of([sys.executable, "-c", program], os.environ, 60)
    assert [line[0] for line in lines] == ["a", "b"]


def test_the_running_python_is_read_correctly():
    environment = scan(local_host(), sys.executable).environment
    assert (environment.version, environment.bits) == (sys.version.split()[0], 64)
    assert environment.packages["nvidia-ml-py"]


@linux_only
def test_elf_headers(tmp_path):
    (tmp_path / "a.c").write_text("int answer = 42;")
    flags = ["-Wl,--enable-new-dtags,-rpath,$ORIGIN/x:/y", "-Wl,--no-as-needed", "-lm"]
    subprocess.run(["gcc", "-shared", "a.c", "-o", "a.so", *flags], cwd=tmp_path, check=True)
    binary = read_elf(str(tmp_path / "a.so"))
    assert (binary.bits, binary.runpath, binary.rpath) == (64, ("$ORIGIN/x", "/y"), ())
    assert "libm.so.6" in binary.imports
    for size in (0, 5, 100, 2000):
        (tmp_path / "cut.so").write_bytes((tmp_path / "a.so").read_bytes()[:size])
        assert read_elf(str(tmp_path / "cut.so")).bits is None


@linux_only
def test_the_pci_bus_is_read_from_sysfs(tmp_path):
    for address, fields in {
        "0000:00:02.0": ("8086", "3e92", "030000"),
        "0000:01:00.0": ("10de", "1c8d", "030200"),
    }.items():
        (tmp_path / address).mkdir()
        for name, value in zip(("vendor", "device", "class"), fields, strict=True):
            (tmp_path / address / name).write_text(f"0x{value}\n")
    host = local_host()
    host.pci_folder = str(tmp_path)
    assert [tuple(device)[:3] for device in host.pci_devices()] == [("1c8d", True, "0000:01:00.0")]


@pytest.mark.usefixtures("doubles")
class TestDriver:
    def test_cards_where_most_nvml_calls_are_missing(self, monkeypatch):
        monkeypatch.setenv("FAKE_NVML_COUNT", "2")
        monkeypatch.setenv("FAKE_NVML_PROCESS", str(os.getpid()))
        snapshot = scan(local_host())
        assert (snapshot.driver.state, snapshot.driver.version, snapshot.driver.newest_cuda) == ("ok", "551.86", "12.4")
        cards = [card for card in snapshot.cards if card.memory_total]
        assert [(card.capability, card.bus_id) for card in cards] == [("8.6", "0000:01:00.0"), ("8.6", "0000:02:00.0")]
        assert [(each.pid, each.name, each.memory) for each in cards[0].processes] == [
            (os.getpid(), psutil.Process().name(), None)
        ]

    @pytest.mark.parametrize(
        ("nvml", "cuda", "state"),
        [(18, 0, "mismatch"), (9, 100, "not-loaded"), (0, 100, "no-device"), (0, 999, "failed")],
    )
    def test_faults(self, monkeypatch, nvml, cuda, state):
        monkeypatch.setenv("FAKE_NVML_INIT_RC", str(nvml))
        monkeypatch.setenv("FAKE_CUDA_INIT_RC", str(cuda))
        assert scan(local_host()).driver.state == state

    def test_sensors_follow_the_bus_id(self, monkeypatch, qtbot):
        monkeypatch.setenv("FAKE_NVML_COUNT", "2")
        monkeypatch.setenv("FAKE_NVML_SENSORS", "1")
        sensors = Sensors(local_host(), os.environ, "0000:02:00.0")
        qtbot.waitUntil(sensors.poll, timeout=30_000)
        sensors.stop()
        assert (sensors.load, sensors.temperature) == (92, 62)


@linux_only
def test_the_printed_command_uncovers_a_driver_behind_a_stub(doubles_folder, tmp_path, monkeypatch, wizard_json):
    stubs = tmp_path / "my stubs"
    stubs.mkdir()
    (stubs / "stub.c").write_text("int cuInit() { return 34; } int cuDriverGetVersion() { return 34; }")
    subprocess.run(["gcc", "-shared", "stub.c", "-o", "libcuda.so.1"], cwd=stubs, check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", f"{stubs}:{doubles_folder}")
    finding = wizard_json("check")[1]["findings"][0]
    assert finding["code"] == "driver-hidden"
    script = f'{finding["commands"][0]}; "$0" -m wizard check --json'
    typed = subprocess.run(["bash", "-c", script, sys.executable], cwd=ROOT, capture_output=True, check=False)
    driver = json.loads(typed.stdout)["driver"]
    assert (driver["state"], driver["hidden"]) == ("ok", None)
