"""What the user does in Windows before the wizard can work inside WSL2."""

from collections.abc import Iterator

from wizard.catalog.downloads import size_of
from wizard.diagnose.wsl import FIRST_WINDOWS_BUILD, NEW_DISTRIBUTION, best_distribution, is_too_old, windows_is_too_old
from wizard.i18n import N_, Text
from wizard.plan.model import Instruction, Step
from wizard.quoting import command_line
from wizard.snapshot import Distribution, Snapshot, Wsl

_COME_BACK = Instruction(Text(N_("Restart the PC and open the wizard again. It carries on from here.")))
_MAKE_USER = Instruction(
    Text(N_("Choose a user name in small letters, and a password. The password stays invisible as you type it."))
)
# wsl --install takes its list of distributions from GitHub, which some networks block.
_FROM_STORE = Instruction(
    Text(N_("If that cannot download it, get Ubuntu 24.04 from the Microsoft Store instead, and open it.")),
    link="https://apps.microsoft.com/detail/9nz3klhxdjp5",
)


def wsl_steps(snapshot: Snapshot, name: str | None = None) -> Iterator[Step]:
    """The steps still to take for the distribution with this name, or else for the best one."""
    wsl = snapshot.wsl
    if wsl is None:
        return
    named = next((each for each in wsl.distributions if each.name == name), None)
    chosen = named or best_distribution(wsl)
    if windows_is_too_old(snapshot):
        yield _update_windows(snapshot)
    has_run = any(each.version == 2 for each in wsl.distributions)
    if wsl.virtualisation is False and not has_run:  # a running hypervisor may hide the firmware's setting
        yield _turn_on_virtualisation()
    if not wsl.installed or (wsl.restart_pending and not has_run):
        yield _install_wsl(wsl)
    if chosen and not named and is_too_old(chosen):  # whoever names an old one may have given it a newer python3
        yield _install_newer_ubuntu(chosen)
    elif chosen is None or chosen.version != 2 or not chosen.has_user:
        yield _prepare_distribution(chosen)


def _update_windows(snapshot: Snapshot) -> Step:
    why = Text(
        N_("WSL2 can use a card from Windows 10 build {needed} on. This PC has build {build}."),
        needed=FIRST_WINDOWS_BUILD,
        build=snapshot.system.build,
    )
    update = Instruction(Text(N_("Open Settings, then Windows Update, and install version 22H2 or later.")))
    return Step("windows", "Windows", Text(N_("Update Windows")), why, (update, _COME_BACK), admin=True, permanent=True)


def _turn_on_virtualisation() -> Step:
    instructions = (
        Instruction(
            Text(N_("Restart into the PC's BIOS or UEFI settings. Microsoft's page shows how for each maker.")),
            link="https://aka.ms/enablevirtualization",
        ),
        Instruction(Text(N_("Turn on Intel Virtualization Technology (VT-x), or AMD's SVM Mode, and save."))),
        _COME_BACK,
    )
    why = Text(N_("WSL2 runs Linux in a small virtual machine, and this PC has that feature switched off."))
    title = Text(N_("Turn on virtualisation"))
    return Step("virtualisation", Text(N_("Virtualisation")), title, why, instructions, admin=True)


def _install_wsl(wsl: Wsl) -> Step:
    command = "wsl --install --no-distribution" if wsl.distributions else "wsl --install"
    instructions: tuple[Instruction, ...] = (
        Instruction(Text(N_("Right-click the Start button, and choose PowerShell (Admin) or Terminal (Admin)."))),
        Instruction(Text(N_("Answer Yes when Windows asks, then run this.")), command=command),
        _COME_BACK,
    )
    if wsl.restart_pending:
        waiting = N_("Windows is waiting for a restart. If you have run the command below, restart now.")
        instructions = (Instruction(Text(waiting)), *instructions)
    why = Text(N_("WSL2 is the part of Windows that runs Linux programs, such as the newest TensorFlow."))
    return Step("wsl", "WSL2", Text(N_("Install WSL2")), why, instructions, size_of("wsl"), admin=True, permanent=True)


def _install_newer_ubuntu(old: Distribution) -> Step:
    install = Instruction(Text(N_("Run this in a terminal.")), command=f"wsl --install -d {NEW_DISTRIBUTION}")
    why = Text(
        N_("{name} is version {version}, whose Python is too old. It stays as it is, beside the new one."),
        name=old.name,
        version=old.os_version,
    )
    title = Text(N_("Install a newer Ubuntu"))
    return Step("distribution", "Ubuntu", title, why, (install, _FROM_STORE, _MAKE_USER), size_of("ubuntu"))


def _prepare_distribution(chosen: Distribution | None) -> Step:
    if chosen is None:
        words = N_("If Ubuntu has not opened by itself, run this in a terminal.")
        install = Instruction(Text(words), command="wsl --install -d Ubuntu")
        why = Text(N_("Ubuntu is the Linux that WSL2 runs. TensorFlow goes inside it."))
        instructions = (install, _FROM_STORE, _MAKE_USER)
        return Step("distribution", "Ubuntu", Text(N_("Install Ubuntu")), why, instructions, size_of("ubuntu"))
    name = chosen.name
    if chosen.version != 2:
        command = command_line("windows", "wsl", "--set-version", name, "2")
        convert = Instruction(Text(N_("Back up your files in it, then run this in a terminal.")), command=command)
        why = Text(N_("{name} runs on WSL 1, which cannot reach a card."), name=name)
        return Step("distribution", name, Text(N_("Move {name} to WSL2"), name=name), why, (convert,))
    open_it = Text(N_("Open {name} from the Start menu, or run this in a terminal."), name=name)
    start = Instruction(open_it, command=command_line("windows", "wsl", "--distribution", name))
    why = Text(N_("Linux keeps its own users, and {name} has none yet."), name=name)
    return Step("distribution", name, Text(N_("Make your user in {name}"), name=name), why, (start, _MAKE_USER))
