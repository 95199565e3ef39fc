"""Which TensorFlow to change to, and whether it goes into this Python, a new environment or WSL2."""

from dataclasses import replace

from wizard.catalog.builds import (
    TENSORFLOW_PACKAGES,
    Build,
    last_of_tensorflow_1,
    last_on_windows,
    last_with_keras_2,
    nearest_build,
    newest_release,
)
from wizard.diagnose.cards import card_doubt, needs_jit
from wizard.diagnose.choice import Choice, choose_for_project, choose_release, is_better_in_wsl
from wizard.diagnose.cures import HERE, Action, Task
from wizard.diagnose.driver import has_no_card
from wizard.diagnose.library_rules import libraries_fit
from wizard.diagnose.packages import is_past_windows_cut_off, needed_pins
from wizard.diagnose.situation import Situation, is_inside_project
from wizard.diagnose.wsl import card_is_too_old
from wizard.i18n import N_, Text
from wizard.installed_files import EnvironmentSpec
from wizard.plan.advice import installers, libraries
from wizard.plan.advice.shells import shell_in
from wizard.plan.advice.tasks import project_folder
from wizard.plan.advice.way import BY_GUIDE, NEW_FOR_THIS_PC, NEW_WITH_RELEASE, Way
from wizard.plan.project_paths import folder_name_for
from wizard.plan.version_advice import nearest_on_card
from wizard.snapshot import Project, Snapshot
from wizard.versions import Version, are_all_older, parse, show

_FIRST_TO_BRING_KERAS = (2, 6)
_IN_PROGRAMS_FOLDER = Text(N_("Type it in your program's folder: the wizard installs the program's packages too."))
_IN_WSL = N_("Let the wizard set up TensorFlow {tensorflow} in WSL2, where it can use the card.")
_ON_PROCESSOR = N_("TensorFlow {tensorflow} cannot use this card, so it will compute on the processor.")
_FOR_PROJECT = N_("Let the wizard set up an environment for your project, with TensorFlow {tensorflow}.")


def release_way(action: Action, situation: Situation, is_absent: bool = False) -> Way:
    """The way to another TensorFlow, for a "release" or "new-environment" action. `is_absent`: there is none yet."""
    way = _way_to_release(action, situation, is_absent)
    if action.packages and way.task and way.task.kind in ("new", "wsl"):
        return way._replace(task=replace(way.task, packages=action.packages))
    if action.may_be_listed and way.task and way.task.kind in ("new", "wsl") and not situation.scan:
        return way._replace(task=replace(way.task, with_requirements=True))
    # An environment inside the project goes on being chosen there, until one is made for the project.
    is_inside = is_inside_project(situation.environment, situation.project)
    is_for_program = action.for_program or situation.program or is_inside
    return _with_the_programs_packages(way, situation, action.or_older) if is_for_program else way


def keeping_keras_2(action: Action, situation: Situation) -> Action:
    """The change of release, held to Keras 2 where only a log of its time is known. Keras 3 would refuse that code."""
    if action.arguments[0] or situation.scan or not situation.latest:
        return action
    release = last_on_windows() if situation.latest <= last_on_windows() else last_with_keras_2()
    if card_doubt(nearest_build(release), situation.capability):
        return action
    return replace(action, arguments=(show(release),), for_program=True)


def _with_the_programs_packages(way: Way, situation: Situation, or_older: bool) -> Way:
    """The way, with the program's other packages in the new environment. Before 2.6, Keras is one of them."""
    task = way.task
    if task is None or task.kind not in ("new", "wsl"):
        return way
    project = project_folder(situation)
    way = way._replace(task=replace(task, project=project, or_older=or_older and bool(task.release)))
    if way.commands or project != HERE:
        return way
    return way._replace(cautions=(_IN_PROGRAMS_FOLDER, *way.cautions))


def _way_to_release(action: Action, situation: Situation, is_absent: bool) -> Way:
    asked = parse(action.arguments[0])[:2]
    may_stay = action.kind == "release"
    pc = situation.pc
    if pc is None and asked:
        words = Text(NEW_WITH_RELEASE, tensorflow=show(asked))
        return Way(task=Task("new", show(asked)), words=words, installs=(f"tensorflow=={show(asked)}.*",))
    if is_absent and not asked and _is_bare_linux_python(situation):
        return _installed_by_name(situation)
    knows_card = situation.scan is not None or bool(situation.capability)
    if pc is None or not (asked or may_stay or knows_card):
        return Way(task=Task("new"), words=Text(NEW_FOR_THIS_PC))
    if not asked and (nearest := _nearest_for_project(situation, pc)):
        task = Task("new", nearest.build.name, situation.made_for or project_folder(situation))
        return _by_wizard(nearest, situation, in_wsl=False)._replace(task=task)
    if not asked:
        choice = _unasked_choice(situation, pc, must_change=may_stay)
    elif action.or_older and are_all_older(situation.project_releases, asked, or_same=True):
        choice = _within(pc, situation.project_releases, situation.project)
    else:
        choice = _within(pc, [asked])
    if choice.build.os != pc.os:
        return _by_wizard(choice, situation, in_wsl=True)
    if action.for_program and not (choice.recipe or knows_card):  # only a few old cards could follow the guide
        choice = choose_release(pc, EnvironmentSpec(gpu=False), releases=[choice.build.release])
    by_wizard = _by_wizard(choice, situation, in_wsl=False)
    lacks_keras = action.for_program and choice.build.release < _FIRST_TO_BRING_KERAS
    if may_stay and not lacks_keras and _fits_here(choice, situation):
        return _installed_here(choice, situation)._replace(task=by_wizard.task)
    return by_wizard


def _is_bare_linux_python(situation: Situation) -> bool:
    """Whether all that is known is that the Python is on Linux, so that pip must choose the release."""
    knows_more = situation.scan or situation.python or situation.capability or situation.tensorflow
    if situation.os == "wsl":  # the newest release can be refused the card's memory there
        return False
    return situation.has_card and not knows_more and shell_in(situation) == "bash"


def _installed_by_name(situation: Situation) -> Way:
    words = Text(N_("Install TensorFlow with the Python that runs your program, together with NVIDIA's libraries."))
    in_notebook = Text(N_("In a notebook, type %pip in place of python -m pip."))
    commands = tuple(installers.install(situation, ["tensorflow[and-cuda]", *needed_pins(newest_release()).values()]))
    return Way(commands, Task("new"), words, cautions=(in_notebook,))


def _nearest_for_project(situation: Situation, pc: Snapshot) -> Choice | None:
    """The nearest release on the card, for a project whose TensorFlow 2 cannot use it."""
    is_projects_own = situation.release and situation.made_for
    releases = situation.project_releases or ([situation.release] if is_projects_own else [])
    if not releases or max(releases) <= last_of_tensorflow_1() or has_no_card(pc) or _within(pc, releases).gpu:
        return None
    recipe = nearest_on_card(pc, max(releases))
    if recipe is None or card_doubt(recipe.build(pc.os), situation.capability):
        return None
    return choose_release(pc, releases=[recipe.release])


def _unasked_choice(situation: Situation, pc: Snapshot, must_change: bool) -> Choice:
    """The release to change to. On Windows, one whose build is for WSL goes there.

    `must_change` says that the installed GPU build, if there is one, is itself the fault.
    """
    at_fault = situation.release if must_change and situation.build else ()
    if releases := _releases_of_users_code(situation):
        choice = _within(pc, releases, situation.project)
        if has_no_card(pc) or (choice.gpu and choice.build.release != at_fault):
            return choice
    best = choose_release(pc)
    if pc.os == "windows" and (best.build.release == at_fault or needs_jit(best.build, situation.capability)):
        return choose_release(replace(pc, os="wsl"))
    return best


def _releases_of_users_code(situation: Situation) -> list[Version]:
    """The releases that would spare the user a change to their code; empty where nothing speaks for any."""
    if situation.project_releases:
        return situation.project_releases
    # A release after 2.10 on Windows is seldom a choice: it is what pip gives to one who names no version.
    is_chosen = (
        situation.scan and situation.tensorflow and not is_past_windows_cut_off(situation.scan.os, situation.release)
    )
    return [situation.release] if is_chosen else []


def _within(pc: Snapshot, releases: list[Version], project: Project | None = None) -> Choice:
    """The best of these releases: on the card natively, else on the card in WSL2, else on the processor."""
    newest_then = project.newest_then if project else ""
    native = choose_for_project(pc, releases, newest_then)
    if pc.os != "windows" or has_no_card(pc) or card_is_too_old(pc):
        return native
    in_wsl = choose_for_project(replace(pc, os="wsl"), releases, newest_then)
    return in_wsl if is_better_in_wsl(pc, native, in_wsl, bool(project and project.needs_windows)) else native


def _by_wizard(choice: Choice, situation: Situation, in_wsl: bool) -> Way:
    build = choice.build
    installs = (f"tensorflow=={_version(build, situation)}",)
    if build.release in situation.project_releases:
        task = Task("project", build.name)
        if not _is_projects_own_choice(build, situation):
            task = Task("wsl" if in_wsl else "new", build.name, project_folder(situation))
        words = _IN_WSL if in_wsl else _FOR_PROJECT
    elif in_wsl:
        task = Task("wsl", build.name)
        words = _IN_WSL
    elif choice.recipe:
        task = Task("new", "" if _is_set_ups_own_choice(build, situation) else build.name)
        words = NEW_WITH_RELEASE
    else:
        return BY_GUIDE._replace(installs=installs)
    pc = situation.pc
    leaves_card_idle = not choice.gpu and pc is not None and not has_no_card(pc)
    cautions = (Text(_ON_PROCESSOR, tensorflow=build.name),) if leaves_card_idle else ()
    if in_wsl and (done := _already_in_wsl(situation)):
        cautions = (done,)
    return Way((), task, Text(words, tensorflow=build.name), installs, cautions)


def _already_in_wsl(situation: Situation) -> Text | None:
    """Point to the project's environment in WSL2. A scan of Windows starts no distribution, and knows only its name."""
    wsl = situation.scan.wsl if situation.scan else None
    if wsl is None or situation.project is None:
        return None
    name = folder_name_for(situation.project.folder)
    holder = next((each.name for each in wsl.distributions if name in each.environments), None)
    words = N_(
        "{distribution} has an environment named {name} already. "
        "To run your program in it: tf-gpu-wizard run --distribution {distribution} PROGRAM.py"
    )
    return Text(words, distribution=holder, name=name) if holder else None


def _is_projects_own_choice(build: Build, situation: Situation) -> bool:
    """Whether set-up would take this release for the project anyway. It keeps that of the project's environment."""
    releases = situation.project_releases
    if situation.made_for and situation.release in releases:
        return build.release == situation.release
    pc = situation.pc
    return pc is not None and _within(pc, releases, situation.project).build.release == build.release


def _is_set_ups_own_choice(build: Build, situation: Situation) -> bool:
    """Whether set-up would take this release anyway. Naming it would make a second environment beside the usual one."""
    pc = situation.pc
    knows_card = situation.scan is not None or bool(situation.capability)
    return pc is not None and knows_card and choose_release(pc).build.release == build.release


def _fits_here(choice: Choice, situation: Situation) -> bool:
    """Whether an installer's command alone gives this Python the release, working."""
    build = choice.build
    environment = situation.environment
    if not situation.python or not build.supports_python(situation.python) or situation.tool == "conda":
        return False
    if environment and (environment.kind == "private" or environment.from_store or environment.prefix == "/usr"):
        return False
    if environment and environment.refuses_pip:
        return False
    if not choice.gpu or libraries.extra_is_enough(build, situation):
        return True
    return situation.scan is not None and libraries_fit(situation.scan, build)


def _installed_here(choice: Choice, situation: Situation) -> Way:
    build = choice.build
    version = _version(build, situation)
    listed = situation.project.package if situation.project else ""
    for_processor = listed if listed == "tensorflow-cpu" else "tensorflow"
    package = build.package if choice.gpu else for_processor
    with_libraries = choice.gpu and libraries.extra_is_enough(build, situation)
    requirements = [f"{package}{'[and-cuda]' if with_libraries else ''}=={version}"]
    requirements += needed_pins(build.release).values()
    if with_libraries:
        requirements += libraries.beside_the_extra(build, situation)
    commands = remove_tensorflow(situation)
    if listed not in ("", package):
        commands += installers.unlist(situation, listed)
    commands += installers.install(situation, requirements)
    words = N_("Install TensorFlow {tensorflow} in this Python.")
    if with_libraries:
        commands += libraries.after_the_extra(build, situation)
        words = N_("Install TensorFlow {tensorflow} in this Python, together with NVIDIA's libraries.")
    return Way(tuple(commands), words=Text(words, tensorflow=version), installs=tuple(requirements))


def remove_tensorflow(situation: Situation) -> list[str]:
    """Uninstall every TensorFlow package. They share their files, so one that stayed would damage the next."""
    if situation.environment:
        names = [name for name in (*TENSORFLOW_PACKAGES, "tf-nightly") if name in situation.environment.packages]
    else:
        names = [situation.package] if situation.tensorflow else []
    return installers.pip(situation, "uninstall", *names) if names else []


def _version(build: Build, situation: Situation) -> str:
    """The patch that the project asks for, or else the tested one."""
    versions = situation.project.versions if situation.project else ()
    return next((version for version in versions if parse(version)[:2] == build.release), build.install)
