"""The driver, a hidden card, and the Visual C++ runtime."""

from wizard.catalog.cards import last_driver_branch
from wizard.catalog.cuda import find_toolkit
from wizard.catalog.downloads import DRIVER_PAGE, VC_RUNTIME_PAGE, size_of
from wizard.diagnose.cards import main_capability, main_card
from wizard.diagnose.causes import hardware, system
from wizard.diagnose.driver import driver_findings, hides_every_card, visible_devices
from wizard.diagnose.environment import lacking_vc_runtime, outdated_vc_runtime
from wizard.diagnose.findings import Finding
from wizard.i18n import N_, Text
from wizard.plan.advice.shells import set_variable
from wizard.plan.model import Instruction, Step, Target
from wizard.quoting import EDIT_VARIABLES
from wizard.snapshot import Snapshot

_RESTART = Instruction(Text(N_("Restart the PC, then open the wizard again.")))
_WHY_DRIVER = Text(N_("The driver is the program through which everything else reaches the card."))
_CURED_WITHOUT_A_DOWNLOAD = (hardware.CARD_DISABLED, hardware.DRIVER_MISMATCH, hardware.LINUX_DRIVER_IN_WSL)


def driver_step(snapshot: Snapshot, target: Target) -> Step | None:
    """The step that installs, updates or revives the driver; None where it is fine for the target."""
    findings = driver_findings(snapshot, target.build, target.build.cuda)
    problem = next((each for each in findings if each.severity == "error"), None)
    if problem is None:
        return None
    name = Text(N_("Driver"))
    if problem.cause is hardware.CARD_SWITCHED_OFF:
        title = N_("Switch the graphics card on")
        return Step("driver", name, Text(title), problem.title, tuple(map(Instruction, problem.fixes)))
    if reviving := _reviving(problem):
        return Step("driver", name, Text(N_("Get the driver running")), problem.title, reviving)
    title = N_("Install the NVIDIA driver") if snapshot.driver.state == "missing" else N_("Update the NVIDIA driver")
    why = _WHY_DRIVER if snapshot.driver.state == "missing" else problem.title
    instructions = (*_driver_instructions(snapshot, target), _RESTART)
    return Step("driver", name, Text(title), why, instructions, size_of("driver"), admin=True, permanent=True)


def _reviving(problem: Finding) -> tuple[Instruction, ...]:
    """The instructions for a driver that needs no download; none for any other."""
    if problem.has_code("driver-hidden"):
        now, for_good = problem.fixes
        return (
            Instruction(now, command=set_variable("bash", *problem.cure[0].arguments)),
            Instruction(Text(N_("Then start the wizard again, from the same terminal."))),
            Instruction(for_good),
        )
    if problem.cause in (hardware.CUDA_WILL_NOT_START, hardware.CUDA_WILL_NOT_START_ON_WINDOWS):
        # Its other fixes are alternatives, which a numbered list would turn into steps.
        return Instruction(problem.fixes[0]), Instruction(Text(hardware.DRIVER_MISMATCH.fixes[-1]))
    return tuple(map(Instruction, problem.fixes)) if problem.cause in _CURED_WITHOUT_A_DOWNLOAD else ()


def _driver_instructions(snapshot: Snapshot, target: Target) -> list[Instruction]:
    card = main_card(snapshot)
    toolkit = find_toolkit(snapshot.os, target.build.cuda)
    branch = last_driver_branch(main_capability(snapshot))
    needed = toolkit.full_driver if toolkit else "?"
    if branch:
        which = Text(N_("Take the newest driver of series {branch}, the last for this card."), branch=branch)
    else:
        which = Text(N_("Take the newest driver. It must be {needed} or later."), needed=needed)
    if snapshot.os == "linux":
        install = f"sudo apt install nvidia-driver-{branch}" if branch else "sudo ubuntu-drivers install"
        secure_boot = N_("With Secure Boot you will be asked for a password, and for it again at the next start.")
        return [Instruction(which, command=f"sudo apt update && {install}"), Instruction(Text(secure_boot))]
    search = Text(N_("On NVIDIA's page, search for {card} and your Windows."), card=card.name if card else "NVIDIA")
    instructions = [
        Instruction(search, link=DRIVER_PAGE),
        Instruction(which),
        Instruction(Text(N_("Run the download and choose Express. The screen may go black for a moment."))),
    ]
    if snapshot.os == "wsl" or target.in_wsl:
        instructions.insert(0, Instruction(Text(N_("Do this in Windows. Never install a Linux driver inside WSL."))))
    return instructions


def unhide_step(snapshot: Snapshot, target: Target) -> Step | None:
    """The step that removes a CUDA_VISIBLE_DEVICES that hides every card, from wherever it is set."""
    value = visible_devices(snapshot, target.environment(snapshot))
    if value is None or not hides_every_card(value, snapshot.cards):
        return None
    if value != snapshot.system.variables.get("CUDA_VISIBLE_DEVICES"):
        remove = Instruction(
            Text(N_("This conda environment sets it. With the environment activated, run:")),
            command="conda env config vars unset CUDA_VISIBLE_DEVICES",
        )
    elif snapshot.os == "windows":
        words = N_("Press Windows+R and run this. In the window that opens, delete CUDA_VISIBLE_DEVICES.")
        remove = Instruction(Text(words), command=EDIT_VARIABLES)
    else:
        words = N_("Delete the line that sets it, which this command finds. Then start the wizard from a new terminal.")
        remove = Instruction(Text(words), command="grep -sn CUDA_VISIBLE_DEVICES ~/.bashrc ~/.profile /etc/environment")
    title = Text(N_("Stop hiding the card"))
    return Step("unhide", Text(N_("Hidden card")), title, Text(hardware.CARD_HIDDEN.title), (remove,))


def vc_runtime_step(snapshot: Snapshot, target: Target) -> Step | None:
    """The step that installs Microsoft's runtime; None where the target would find one that is new enough."""
    environment = target.environment(snapshot)
    outdated = outdated_vc_runtime(snapshot, environment, target.build.release)
    update_helps = outdated is not None and outdated.cause is system.VC_RUNTIME_TOO_OLD
    if not update_helps and not lacking_vc_runtime(snapshot, environment, target.build.release):
        return None
    return Step(
        "vcredist",
        "Visual C++",
        Text(N_("Install the Visual C++ runtime")),
        Text(N_("TensorFlow is built on a few small files from Microsoft. You do not need Visual Studio.")),
        (
            Instruction(Text(N_("On Microsoft's page, take the X64 link: vc_redist.x64.exe.")), link=VC_RUNTIME_PAGE),
            Instruction(Text(N_("Run it, tick the licence box and choose Install."))),
        ),
        size_of("vcredist"),
        admin=True,
        permanent=True,
    )
