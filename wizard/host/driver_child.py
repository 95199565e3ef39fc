"""Asks the NVIDIA driver and prints JSON. Usage: driver_child.py nvml|cuda|watch

It is a process of its own because the driver may hang, crash or be replaced while the wizard is open.
It imports nothing from the wizard.
"""

import ctypes
import functools
import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

_LIBRARY_NOT_FOUND = 12
_SEARCH_LIKE_TENSORFLOW = 8  # LOAD_WITH_ALTERED_SEARCH_PATH
_WATCH_SECONDS = 3600
_NOT_AVAILABLE = 1 << 63  # NVML gives -1 as an unsigned number

# Values of CUdevice_attribute.
_CLOCK_KHZ = 13
_MULTIPROCESSORS = 16
_CAPABILITY_MAJOR = 75
_CAPABILITY_MINOR = 76
_VIRTUAL_MEMORY = 102


def attempt(call: Callable[[], Any]) -> Any:
    """The call's result, or None. Any NVML call may be absent, unsupported, or return bytes that are not text."""
    try:
        value = call()
    except Exception:
        return None
    return value.decode(errors="replace") if isinstance(value, bytes) else value


def start_nvml() -> tuple[Any, int]:
    """The binding, and NVML's error code from starting it."""
    if sys.platform != "win32" and not attempt(lambda: ctypes.CDLL("libnvidia-ml.so.1")):
        return None, _LIBRARY_NOT_FOUND  # without importing the binding, which takes longer than the rest of the scan
    import pynvml

    try:
        pynvml.nvmlInit()
    except pynvml.NVMLError_FunctionNotFound:  # drivers older than nvmlInitWithFlags
        return pynvml, pynvml.nvmlLib.nvmlInit_v2()
    except pynvml.NVMLError as error:
        return pynvml, error.value
    except OSError:
        return pynvml, _LIBRARY_NOT_FOUND
    return pynvml, 0


def nvml_handles(nvml: Any) -> list[Any]:
    count = attempt(nvml.nvmlDeviceGetCount) or 0
    handles = (attempt(functools.partial(nvml.nvmlDeviceGetHandleByIndex, index)) for index in range(count))
    return [handle for handle in handles if handle is not None]


def nvml_bus_id(nvml: Any, handle: Any) -> str | None:
    pci = attempt(lambda: nvml.nvmlDeviceGetPciInfo(handle))
    return f"{pci.domain:04x}:{pci.bus:02x}:{pci.device:02x}.0" if pci else None


def nvml_processes(nvml: Any, handle: Any) -> list[dict[str, Any]]:
    found = attempt(lambda: nvml.nvmlDeviceGetComputeRunningProcesses(handle))
    if found is None:
        pairs = attempt(lambda: old_driver_processes(nvml, handle)) or []
    else:
        pairs = [(each.pid, each.usedGpuMemory) for each in found]
    return [{"pid": pid, "memory": memory, "name": process_name(nvml, pid)} for pid, memory in pairs]


def old_driver_processes(nvml: Any, handle: Any) -> list[tuple[int, int | None]]:
    """Each process's id and memory, on a driver before 510. Those lack the _v3 function that the binding calls."""

    class ProcessInfo(ctypes.Structure):
        _fields_ = (("pid", ctypes.c_uint), ("memory", ctypes.c_ulonglong))

    infos = (ProcessInfo * 256)()
    count = ctypes.c_uint(len(infos))
    if nvml.nvmlLib.nvmlDeviceGetComputeRunningProcesses(handle, ctypes.byref(count), infos):
        return []
    return [(info.pid, info.memory if info.memory < _NOT_AVAILABLE else None) for info in infos[: count.value]]


def process_name(nvml: Any, pid: int) -> str:
    name = attempt(lambda: system_process_name(pid)) or attempt(lambda: nvml.nvmlSystemGetProcessName(pid))
    return os.path.basename(name or "")


def system_process_name(pid: int) -> str:
    import psutil  # absent inside WSL

    return psutil.Process(pid).name()


def nvml_card(nvml: Any, handle: Any) -> dict[str, Any]:
    memory = attempt(lambda: nvml.nvmlDeviceGetMemoryInfo(handle))
    return {
        "name": attempt(lambda: nvml.nvmlDeviceGetName(handle)),
        "capability": attempt(lambda: "{}.{}".format(*nvml.nvmlDeviceGetCudaComputeCapability(handle))),
        "device_id": attempt(lambda: f"{nvml.nvmlDeviceGetPciInfo(handle).pciDeviceId >> 16:04x}"),
        "bus_id": nvml_bus_id(nvml, handle),
        "memory_total": memory.total if memory else None,
        "memory_free": memory.free if memory else None,
        "processes": nvml_processes(nvml, handle),
    }


def ask_nvml() -> dict[str, Any]:
    nvml, error = start_nvml()
    if error:
        return {"error": error}
    return {
        "error": 0,
        "version": attempt(nvml.nvmlSystemGetDriverVersion),
        "cuda": attempt(nvml.nvmlSystemGetCudaDriverVersion),
        "cards": [nvml_card(nvml, handle) for handle in nvml_handles(nvml)],
    }


def nvml_reading(nvml: Any, handle: Any) -> dict[str, Any]:
    """What a card's sensors show now. Whatever the driver does not report is None."""
    temperature = attempt(lambda: nvml.nvmlDeviceGetTemperatureV(handle, nvml.NVML_TEMPERATURE_GPU))
    # Version 1 counts the driver's own reserve as used, and nvidia-smi does not. Drivers before 510 have only that.
    memory = attempt(lambda: nvml.nvmlDeviceGetMemoryInfo(handle, version=nvml.nvmlMemory_v2))
    memory = memory or attempt(lambda: nvml.nvmlDeviceGetMemoryInfo(handle))
    return {
        "bus_id": nvml_bus_id(nvml, handle),
        "load": attempt(lambda: nvml.nvmlDeviceGetUtilizationRates(handle).gpu),
        "memory_used": memory.used if memory else None,
        "temperature": temperature or attempt(lambda: nvml.nvmlDeviceGetTemperature(handle, nvml.NVML_TEMPERATURE_GPU)),
        "on_battery": attempt(lambda: nvml.nvmlDeviceGetPowerSource(handle) == nvml.NVML_POWER_SOURCE_BATTERY),
        # The older name, which every driver has.
        "throttle_reasons": attempt(lambda: nvml.nvmlDeviceGetCurrentClocksThrottleReasons(handle)),
        "link_width": attempt(lambda: nvml.nvmlDeviceGetCurrPcieLinkWidth(handle)),
        "widest_link": attempt(lambda: nvml.nvmlDeviceGetMaxPcieLinkWidth(handle)),
    }


def watch() -> None:
    """Print every card's sensors five times a second, until stopped."""
    nvml, error = start_nvml()
    handles = [] if error else nvml_handles(nvml)
    deadline = time.monotonic() + _WATCH_SECONDS
    while handles and time.monotonic() < deadline:
        print(json.dumps({"cards": [nvml_reading(nvml, handle) for handle in handles]}), flush=True)
        time.sleep(0.2)


def cuda_card(cuda: ctypes.CDLL, index: int) -> dict[str, Any]:
    device = ctypes.c_int()
    cuda.cuDeviceGet(ctypes.byref(device), index)

    def text(function: Callable[..., int]) -> str | None:
        buffer = ctypes.create_string_buffer(256)
        return None if function(buffer, len(buffer), device) else buffer.value.decode(errors="replace")

    def attribute(number: int) -> int | None:
        value = ctypes.c_int()
        return None if cuda.cuDeviceGetAttribute(ctypes.byref(value), number, device) else value.value

    def memory() -> int | None:
        size = ctypes.c_size_t()
        return None if cuda.cuDeviceTotalMem_v2(ctypes.byref(size), device) else size.value

    def visible_name() -> str | None:
        """The card's UUID, as CUDA_VISIBLE_DEVICES takes it."""
        import uuid

        buffer = ctypes.create_string_buffer(16)
        return None if cuda.cuDeviceGetUuid(buffer, device) else f"GPU-{uuid.UUID(bytes=buffer.raw)}"

    major = attribute(_CAPABILITY_MAJOR)
    virtual_memory = attribute(_VIRTUAL_MEMORY)
    return {
        "name": attempt(lambda: text(cuda.cuDeviceGetName)),
        "bus_id": attempt(lambda: (text(cuda.cuDeviceGetPCIBusId) or "").lower()) or None,
        "uuid": attempt(visible_name),
        "capability": f"{major}.{attribute(_CAPABILITY_MINOR)}" if major else None,
        "memory_total": attempt(memory),
        "virtual_memory": None if virtual_memory is None else bool(virtual_memory),
        "multiprocessors": attribute(_MULTIPROCESSORS),
        "clock_khz": attribute(_CLOCK_KHZ),
    }


def ask_cuda() -> dict[str, Any]:
    try:
        windows = sys.platform == "win32"
        cuda = ctypes.CDLL("nvcuda.dll", winmode=_SEARCH_LIKE_TENSORFLOW) if windows else ctypes.CDLL("libcuda.so.1")
    except OSError as error:
        return {"error": None, "detail": str(error)}
    version = ctypes.c_int()
    cuda.cuDriverGetVersion(ctypes.byref(version))
    count = ctypes.c_int()
    code = cuda.cuInit(0) or cuda.cuDeviceGetCount(ctypes.byref(count))
    return {"error": code, "cuda": version.value, "cards": [cuda_card(cuda, index) for index in range(count.value)]}


def main(query: str) -> None:
    if query == "watch":
        watch()
    else:
        print(json.dumps(ask_nvml() if query == "nvml" else ask_cuda()), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
