"""The driver, and whether it lets CUDA see a card."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wizard.catalog.builds import Build
from wizard.catalog.cuda import find_toolkit
from wizard.diagnose.cards import main_card
from wizard.diagnose.causes import hardware, system
from wizard.diagnose.findings import Finding
from wizard.diagnose.memory import memory_snippets, process_lines
from wizard.diagnose.visible_devices import leaves_no_card
from wizard.i18n import N_, Text
from wizard.snapshot import Card, Driver, Environment, HiddenDriver, OsName, Snapshot
from wizard.versions import Version, below, parse, show

_DISABLED = 22  # Device Manager's problem code
_WSL_FLOOR = "495"  # the first driver series that offers CUDA to WSL2


def missing_driver(os: OsName, *evidence: str) -> Finding:
    """The finding that there is no driver, with the way to get one on this system."""
    causes = {"windows": hardware.DRIVER_MISSING, "linux": hardware.DRIVER_MISSING_UBUNTU}
    return causes.get(os, hardware.DRIVER_MISSING_WSL)(*evidence)


def driver_version_findings(os: OsName, driver: str, cuda: Version) -> Iterator[Finding]:
    """Judge the driver's version against the CUDA that it must run."""
    toolkit = find_toolkit(os, cuda)
    version = parse(driver)
    if toolkit and below(version, parse(toolkit.driver_floor)):
        floor = Text(N_("The oldest driver that runs it is {floor}."), floor=toolkit.driver_floor)
        yield hardware.DRIVER_TOO_OLD(floor, driver=driver, cuda=show(cuda[:2]), needed=toolkit.full_driver)
    elif os == "wsl" and below(version, parse(_WSL_FLOOR)):
        yield hardware.DRIVER_TOO_OLD_FOR_WSL(driver=driver, needed=_WSL_FLOOR)
    elif toolkit and below(version, parse(toolkit.full_driver)):
        yield hardware.DRIVER_BEHIND(driver=driver, cuda=show(cuda[:2]), needed=toolkit.full_driver)


def has_no_card(snapshot: Snapshot) -> bool:
    """Whether the PC surely has no NVIDIA card. Only the PCI bus can say so, and WSL hides the real one."""
    silent_driver = snapshot.driver.state in ("missing", "no-device")
    return _bus_is_empty(snapshot) and silent_driver and not card_is_switched_off(snapshot)


def card_is_switched_off(snapshot: Snapshot) -> bool:
    """Whether a card has left the bus, as in a laptop's Eco mode: it is remembered, or its driver is still there."""
    if snapshot.cards:
        return not any(card.present for card in snapshot.cards)
    driver = snapshot.driver
    is_idle = driver.state == "not-loaded" or (driver.state in ("no-device", "failed") and bool(driver.version))
    return is_idle and _bus_is_empty(snapshot)


def _bus_is_empty(snapshot: Snapshot) -> bool:
    return not snapshot.cards and snapshot.os != "wsl" and not snapshot.failed("cards")


def driver_findings(snapshot: Snapshot, build: Build | None, cuda: Version) -> Iterator[Finding]:
    """Judge the driver's state and version. `build` is None where no GPU build is installed."""
    driver = snapshot.driver
    card = main_card(snapshot)
    evidence = [driver.detail] if driver.detail else []
    if card_is_switched_off(snapshot):
        yield hardware.CARD_SWITCHED_OFF(*_traces_of_card(snapshot))
        return
    if card and card.problem == _DISABLED:
        yield hardware.CARD_DISABLED(card=card.name)
        return
    if snapshot.system.wsl_1:
        yield hardware.ON_WSL_1(name=snapshot.system.wsl_1)
        return
    if driver.linux_driver:
        stray = hardware.LINUX_DRIVER_IN_WSL(driver.linux_driver, *evidence)
        if _linux_driver_is_in_the_way(driver):
            yield replace(stray, severity="error")
            return
        yield stray
    if driver.hidden:
        yield _hidden_driver(driver.hidden)
    if driver.state == "missing":
        yield missing_driver(snapshot.os)
        return
    if driver.state == "not-loaded":
        yield hardware.DRIVER_NOT_LOADED(*evidence)
    elif driver.state == "mismatch":
        yield hardware.DRIVER_MISMATCH(*evidence)
    elif driver.state == "failed":
        stuck = hardware.CUDA_WILL_NOT_START if snapshot.os == "linux" else hardware.CUDA_WILL_NOT_START_ON_WINDOWS
        yield stuck(*evidence)
    elif driver.state == "no-device":
        yield hardware.CARD_NOT_VISIBLE(*evidence)
    elif driver.nvml_works is False and build and build.needs_nvml:
        yield hardware.DRIVER_INCOMPLETE(*evidence, tensorflow=build.name)
    if driver.version and parse(driver.version):
        yield from driver_version_findings(snapshot.os, driver.version, cuda)
    elif driver.state == "ok":
        yield system.COULD_NOT_CHECK(what=Text(N_("the driver's version")))


def _linux_driver_is_in_the_way(driver: Driver) -> bool:
    """Whether WSL's driver fails, with no other file seen to hide it. The stubs of CUDA can, from LD_LIBRARY_PATH."""
    if driver.hidden:
        return posixpath.basename(posixpath.dirname(driver.hidden.hidden_by)) != "stubs"
    return driver.state not in ("ok", "unknown")


def _hidden_driver(hidden: HiddenDriver) -> Finding:
    evidence = (
        Text(N_("This file would load: {path}"), path=hidden.hidden_by),
        Text(N_("This one offers the card: {path}"), path=hidden.path),
    )
    if hidden.better_variable is None:
        return hardware.DRIVER_HIDDEN_BY_SYSTEM(*evidence, value=hidden.path)
    folder = posixpath.dirname(hidden.hidden_by)
    return hardware.DRIVER_HIDDEN(*evidence, folder=folder, value=hidden.better_variable)


def _traces_of_card(snapshot: Snapshot) -> Iterator[Text]:
    """What shows that a PC with no card on its bus has had one."""
    for card in snapshot.cards:
        yield Text(N_("Windows remembers {card}, but does not see it now."), card=card.name)
    if not snapshot.cards:
        yield Text(N_("The NVIDIA driver is installed, but no NVIDIA card is connected."))


def visibility_findings(snapshot: Snapshot) -> Iterator[Finding]:
    """Whether a variable hides the card, or other programs hold its memory."""
    environment = snapshot.environment
    value = visible_devices(snapshot, environment)
    if value is not None and hides_every_card(value, snapshot.cards):
        yield hardware.CARD_HIDDEN(f'CUDA_VISIBLE_DEVICES="{value}"')
    if value is None and _saved_card_is_gone(snapshot):  # the hook yields to a value that the user has set
        yield hardware.SAVED_CARD_GONE()
    card = main_card(snapshot)
    if card and card.processes and card.memory_free is not None and card.memory_free < (card.memory_total or 0) / 2:
        release = parse(environment.tensorflow.version) if environment and environment.tensorflow else (2,)
        yield hardware.MEMORY_BUSY(*process_lines(card)).with_snippets(*memory_snippets(release, card.memory_total))


def visible_devices(snapshot: Snapshot, environment: Environment | None) -> str | None:
    """CUDA_VISIBLE_DEVICES in this environment, or in a plain terminal where the scan could not tell."""
    if environment and environment.loads is not None:
        return environment.visible_devices
    return snapshot.system.variables.get("CUDA_VISIBLE_DEVICES")


def _saved_card_is_gone(snapshot: Snapshot) -> bool:
    """Whether the hook's settings name a card that is surely none of this PC's."""
    hook = snapshot.environment.hook if snapshot.environment else None
    if hook is None or hook.settings.card is None or not snapshot.cards:
        return False
    return all(card.uuid not in (None, hook.settings.card) for card in snapshot.cards)


def hides_every_card(value: str, cards: int | Sequence[Card]) -> bool:
    """Whether this CUDA_VISIBLE_DEVICES leaves none of these cards. Given only their number, any UUID may be theirs."""
    uuids = [None] * cards if isinstance(cards, int) else [card.uuid for card in cards]
    return leaves_no_card(value, uuids or [None])
