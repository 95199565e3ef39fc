"""The wizard's own commands, which do what its buttons do."""

from collections.abc import Sequence

from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.diagnose.cures import HERE, Task
from wizard.diagnose.findings import Finding
from wizard.diagnose.situation import Situation
from wizard.errors import InputError
from wizard.plan.advice.installers import keeps_lock_file, name_of, python_of
from wizard.plan.advice.shells import is_typed_outside_wsl, line, shell_in

_REPAIR = Task("repair")


def task_command(task: Task, situation: Situation, findings: Sequence[Finding] = ()) -> str:
    """The command for a task; empty where the wizard has nothing left to try."""
    scan = situation.scan
    if task.kind == "next-try" and scan:
        from wizard.plan.remedies import remedy  # the planner is slow to import

        offer = remedy(scan, findings)
        return offer.command if offer else ""
    words = _words(task, situation)
    if scan and scan.distribution:  # the wizard runs in Windows
        target = ("--distribution", scan.distribution) if words else ()
        return line("powershell" if situation.shell == "powershell" else "cmd", "tf-gpu-wizard", *words, *target)
    if situation.shell and is_typed_outside_wsl(task, situation):
        into_wsl = () if task.kind == "wsl" else ("--wsl",)
        return line(situation.shell, "tf-gpu-wizard", *words, *into_wsl)
    return line(shell_in(situation), "tf-gpu-wizard", *words)


def repair_task(situation: Situation) -> Task | None:
    """The repair, unless a scan shows that it would be refused or would change nothing."""
    if situation.scan is None:
        return _REPAIR
    if situation.environment and situation.environment.condition.is_half_changed:
        return _REPAIR  # the command rolls the half-made change back before it plans
    from wizard.plan.mend import mend_job  # the planner is slow to import

    try:
        job = mend_job(situation.scan)
    except InputError:
        return None
    return _REPAIR if job.kind == "private" or job.has_work else None


def addition_task(situation: Situation, requirements: Sequence[str]) -> Task | None:
    """The addition of packages, unless the wizard would refuse it or the user's own tool would take it back."""
    changes_tensorflow = any(name_of(each) in TENSORFLOW_PACKAGES for each in requirements)
    has_address = any("://" in each for each in requirements)
    if changes_tensorflow or has_address or keeps_lock_file(situation) or situation.tool == "conda":
        return None
    return None if is_addition_refused(situation, requirements) else Task("add", packages=tuple(requirements))


def is_addition_refused(situation: Situation, requirements: Sequence[str]) -> bool:
    """Whether a scan shows that `add` would refuse, as it does for a Python with no TensorFlow."""
    if situation.scan is None:
        return False
    from wizard.plan.addition import addition_job  # the planner is slow to import

    try:
        addition_job(situation.scan, requirements)
    except InputError:
        return True
    return False


def project_folder(situation: Situation) -> str:
    """The folder of the user's project; else their program by itself; else the folder in which they type."""
    return situation.project.folder if situation.project else situation.program or HERE


def _words(task: Task, situation: Situation) -> tuple[str, ...]:
    python = python_of(situation)
    environment = situation.environment
    release = ("--tensorflow", task.release) if task.release else ()
    project: tuple[str, ...] = ("--project", task.project) if task.project else ()
    if task.or_older:
        project += ("--or-older",)
    if task.with_requirements:
        project += ("--with-requirements",)
    if task.packages:
        project += ("--add", *task.packages)
    match task.kind:
        case "repair" if environment and environment.kind == "private":
            return ("setup", "--dir", environment.prefix)
        case "repair":
            return ("setup", "--repair", python)
        case "new":
            return ("setup", *release, *project)
        case "wsl":
            return ("setup", "--wsl", *release, *project)
        case "processor":
            return ("setup", "--cpu", *release, *project)
        case "tf1-mode":
            return ("setup", *project, "--tf1-mode")
        case "project":
            return ("setup", "--project", task.project or project_folder(situation))
        case "add":
            return ("add", "--python", python, *task.packages)
        case "fix-path" | "cudnn":
            return ("setup", f"--{task.kind}", "--python", python)
        case "check":
            return ("check", "--python", python)
        case "verify" | "next-try":
            return ("verify", "--python", python)
        case "save-setting":
            return ("verify", "--python", python, "--save-setting")
        case _:  # the guide is in the window
            return ()
