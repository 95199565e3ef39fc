"""Cards and driver, from three witnesses: the PCI bus, NVML and the CUDA driver library."""

import re
from dataclasses import replace
from typing import Any

from wizard.catalog.cards import capabilities_by_name, card_by_device_id
from wizard.host.base import Host, PciDevice
from wizard.json_decoding import from_json
from wizard.scan.disk import Disk
from wizard.snapshot import Card, Driver, DriverState, GpuProcess
from wizard.versions import show

Answer = dict[str, Any]
"""What host/driver_child.py printed for one query."""

# Error numbers, from nvml.h and cuda.h.
_NVML_NOT_LOADED = 9
_NVML_NOT_FOUND = 12
_NVML_MISMATCH = 18
_NVML_UNKNOWN = 999
_CUDA_STUB = 34
_CUDA_NO_DEVICE = 100
_CUDA_MISMATCHES = (803, 804)
_DISPLAY_CLASS = r"HKLM\SYSTEM\CurrentControlSet\Control\Class\{4d36e968-e325-11ce-bfc1-08002be10318}"
_COMPUTE_PROGRAM = re.compile(r"python|jupyter|ipykernel|spyder|ollama|llama|matlab|rsession|julia|blender|miner", re.I)


def probe_pci(host: Host) -> tuple[Card, ...]:
    """The NVIDIA cards on the PCI bus, which shows them even without a driver."""
    return _cards_among(host.pci_devices())


def probe_remembered(host: Host) -> tuple[Card, ...]:
    """The cards that the system remembers, for a PC with none now. A laptop's Eco mode takes its card off the bus."""
    cards = _cards_among(host.remembered_pci_devices())
    return tuple(dict.fromkeys(replace(card, present=False) for card in cards))  # each slot that it was in is listed


def _cards_among(devices: list[PciDevice]) -> tuple[Card, ...]:
    cards = []
    for device in devices:
        model = card_by_device_id(device.device_id)
        if model or device.is_display:  # NVIDIA's vendor id also covers audio and USB functions
            cards.append(
                Card(
                    name=f"NVIDIA {model.name if model else device.device_id.upper()}",
                    capability=show(model.capability) if model else None,
                    device_id=device.device_id,
                    bus_id=device.bus_id,
                    problem=device.problem,
                )
            )
    return tuple(cards)


def probe_cuda(disk: Disk, timeout: float, variables: dict[str, str] | None = None) -> Answer:
    """Ask the CUDA driver, with every card visible, so that a hidden card is not taken for a broken driver."""
    environ = {name: value for name, value in disk.environ.items() if name != "CUDA_VISIBLE_DEVICES"}
    return disk.host.ask_driver("cuda", environ | (variables or {}), timeout)


def probe_installed_driver(disk: Disk) -> str | None:
    """The driver's version as the system records it, for when NVML cannot say."""
    if not disk.windows:
        match = re.search(r"Kernel Module.*?\s([0-9]{3}\.[0-9.]+)", disk.text("/proc/driver/nvidia/version"))
        return match[1] if match else None
    for adapter in disk.host.registry_subkeys(_DISPLAY_CLASS):
        values = disk.host.registry_values(f"{_DISPLAY_CLASS}\\{adapter}")
        match = re.fullmatch(r"\d+\.\d+\.\d*(\d)\.(\d{1,4})", str(values.get("driverversion", "")))
        if match and values.get("providername") == "NVIDIA":
            digits = match[1] + match[2].zfill(4)  # 27.21.14.7141 is 471.41
            return f"{digits[:3]}.{digits[3:]}"
    return None


def merge_cards(pci: tuple[Card, ...], nvml: Answer | None, cuda: Answer | None, windows: bool) -> tuple[Card, ...]:
    """One list of cards. NVML knows most, CUDA fills its gaps, and the bus adds those that have no driver."""
    cards = cards_in(nvml, windows)
    for others in (cards_in(cuda, windows), list(pci)):
        for index, card in enumerate(cards):
            if twin := _twin(card, others):
                others.remove(twin)
                cards[index] = _with_gaps_filled(card, twin)
        cards += others
    return tuple(_completed(card) for card in cards)


def cards_in(answer: Answer | None, windows: bool) -> list[Card]:
    """The cards that one answer of the driver lists."""
    cards = [from_json(Card, {**card, "name": card["name"] or ""}) for card in (answer or {}).get("cards", ())]
    if windows:
        return [replace(card, processes=_computing(card.processes)) for card in cards]
    return cards


def judge_driver(nvml: Answer | None, cuda: Answer | None, installed: str | None) -> Driver:
    """The driver's state, from both of its libraries. An answer of None means that the query itself failed."""
    nvml_error = nvml["error"] if nvml else None
    state = _driver_state(nvml_error, cuda)
    version = (nvml or {}).get("version") or installed
    newest = (nvml or {}).get("cuda") or (cuda or {}).get("cuda")  # 12060 is 12.6
    details = []
    if nvml_error and nvml_error != _NVML_NOT_FOUND:
        details.append(f"nvmlInit: error {nvml_error}")
    if cuda and cuda["error"]:
        details.append(f"cuInit: error {cuda['error']}")
    return Driver(
        state=state,
        version=None if state == "missing" else version,
        newest_cuda=f"{newest // 1000}.{newest % 1000 // 10}" if newest else None,
        nvml_works=nvml_error == 0 if nvml else None,
        detail=", ".join(details) or (cuda or {}).get("detail", ""),
    )


def with_no_card(driver: Driver, installed: str | None) -> Driver:
    """The driver of a PC that shows no card. Its libraries may be out of reach then, although it is installed."""
    if driver.state == "missing" and installed:
        return replace(driver, state="no-device", version=installed)
    return driver


def _driver_state(nvml_error: int | None, cuda: Answer | None) -> DriverState:
    if nvml_error == _NVML_MISMATCH or (cuda and cuda["error"] in _CUDA_MISMATCHES):
        return "mismatch"
    if cuda is None:
        return "unknown"
    if cuda["error"] in (None, _CUDA_STUB):
        return "missing"
    if cuda["error"] == 0:
        return "ok" if cuda["cards"] else "no-device"
    if nvml_error == _NVML_NOT_LOADED:
        return "not-loaded"
    if nvml_error == _NVML_UNKNOWN:  # the driver cannot be opened, which CUDA reports as having no card
        return "failed"
    return "no-device" if cuda["error"] == _CUDA_NO_DEVICE else "failed"


def _twin(card: Card, others: list[Card]) -> Card | None:
    """The same card in another witness's list. The lists' orders may differ, so position is the last resort."""
    for field in ("bus_id", "device_id", "name"):
        for other in others:
            if getattr(card, field) and getattr(card, field) == getattr(other, field):
                return other
    return next((other for other in others if not _surely_differ(card, other)), None)


def _with_gaps_filled(card: Card, twin: Card) -> Card:
    """The card, with what it does not know taken from another witness. False and 0 are answers, not gaps."""
    gaps = [name for name, value in vars(card).items() if value in (None, "", ())]
    return replace(card, **{name: getattr(twin, name) for name in gaps})


def _surely_differ(one: Card, other: Card) -> bool:
    pairs = ((one.bus_id, other.bus_id), (one.device_id, other.device_id))
    return any(first and second and first != second for first, second in pairs)


def _completed(card: Card) -> Card:
    """The card with a name, and with the capability that its name implies where no witness gave one."""
    if card.capability is None:
        implied = capabilities_by_name(card.name)
        if len(implied) == 1:
            card = replace(card, capability=show(implied[0]))
    return replace(card, name=card.name or "NVIDIA GPU")


def _computing(processes: tuple[GpuProcess, ...]) -> tuple[GpuProcess, ...]:
    """The programs that compute. On Windows NVML also lists the desktop's own."""
    return tuple(process for process in processes if _COMPUTE_PROGRAM.search(process.name))
