"""The one fix for all that is wrong with an environment, so that curing one error does not just bring up the next."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from wizard.catalog.builds import Build
from wizard.catalog.numpy_builds import NUMPY_1, needs_numpy_2
from wizard.diagnose.cures import Action, Task, new_environment
from wizard.diagnose.findings import Finding
from wizard.diagnose.origin import is_for_processor, project_of
from wizard.diagnose.packages import installed_findings, needed_pins, with_keras_for_numpy_1
from wizard.diagnose.situation import Situation
from wizard.i18n import N_, Text
from wizard.plan.advice import installers, libraries, numpy_1
from wizard.plan.advice.pins import can_both_hold
from wizard.plan.advice.releases import keeping_keras_2, release_way, remove_tensorflow
from wizard.plan.advice.tasks import addition_task, repair_task, task_command
from wizard.plan.advice.way import NEW_FOR_THIS_PC, PIP_REFUSES, REPAIR_ANY_RELEASE, Way
from wizard.versions import parse, show

_CHANGES_OF_RELEASE = ("new-environment", "release")
_MENDING = ("libraries", "into-sight", "reinstall", "rewrite", "fit")
_BUILT_ON_NUMPY = (
    "pandas", "scipy", "scikit-learn", "scikit-image", "matplotlib", "contourpy", "numba", "pyarrow", "jax", "jaxlib",
    "opencv-python", "opencv-python-headless", "opencv-contrib-python", "opencv-contrib-python-headless",
)  # fmt: skip
"""Their newest releases refuse an old NumPy. pip moves one to a release that fits only if the command names it."""
_BUILT_ON_KERAS = ("scikeras",)
"""These have releases for Keras 2 and for Keras 3."""
_NEIGHBOURS = {"numpy-incompatible": _BUILT_ON_NUMPY, "keras-incompatible": _BUILT_ON_KERAS}


def concerns_environment(action: Action) -> bool:
    return action.kind in (*_CHANGES_OF_RELEASE, *_MENDING)


def environment_way(finding: Finding, findings: Sequence[Finding], situation: Situation) -> Way:
    """The way that cures this finding, and with it the other errors in the same environment."""
    earlier_errors = [each for each in takewhile(lambda each: each is not finding, findings) if _is_error(each)]
    for kind in _CHANGES_OF_RELEASE:  # these bring everything afresh
        if changes := _actions([*earlier_errors, finding], kind):
            is_absent = kind == "release" and finding.has_code("tf-not-installed", "tf-gpu-package-removed")
            is_for_new_card = any(each.has_code("gpu-too-new") for each in (*earlier_errors, finding))
            change = keeping_keras_2(changes[0], situation) if is_for_new_card else changes[0]
            return release_way(change, situation, is_absent)
    together = [each for each in findings if each is finding or _is_error(each)]
    if needs_numpy_2(situation.release) and numpy_1.is_among(_asked([finding])):
        return numpy_1.way_in_earlier_release(situation)
    if situation.environment and situation.environment.refuses_pip:
        return _beside_systems_python(situation)
    if _actions([finding], "libraries", "into-sight") and is_for_processor(situation.environment):
        return _beside_one_for_processor(situation)
    return _after_rewriting(_way_in_place(finding, together, situation), together, situation)


def _beside_one_for_processor(situation: Situation) -> Way:
    """The way to the same release and project on the card, since a repair would keep to the processor."""
    way = release_way(new_environment(show(situation.release)), situation)
    project = project_of(situation.environment)
    if way.task and way.task.kind in ("new", "wsl"):
        way = way._replace(task=replace(way.task, release=show(situation.release), project=project))
    why = Text(N_("The present environment was set up for the processor, and stays as it is."))
    return way._replace(cautions=(why, *way.cautions))


def _beside_systems_python(situation: Situation) -> Way:
    way = release_way(new_environment(show(situation.release)), situation)
    return way._replace(cautions=(PIP_REFUSES, *way.cautions), by_hand_fails=True)


def _after_rewriting(way: Way, findings: Sequence[Finding], situation: Situation) -> Way:
    """The way, after a forced reinstall of the damaged packages. A repair would leave them, so it has no button."""
    names = [action.arguments[0] for action in _actions(findings, "rewrite")]
    if not names:
        return way
    installed = situation.environment.packages if situation.environment else {}
    requirements = [f"{name}=={installed[name]}" if name in installed else name for name in names]
    fitting = way.commands or ((task_command(way.task, situation),) if way.task else ())
    commands = (*installers.restore(situation, requirements), *filter(None, fitting))
    words = None if _actions(findings[:1], "rewrite") else way.words
    return way._replace(commands=commands, task=None, words=words)


def _way_in_place(finding: Finding, together: Sequence[Finding], situation: Situation) -> Way:
    """The way that keeps the environment: one for all the findings, or else what can be typed for this one."""
    whole = _mending_way(together, situation)
    if whole.commands:
        return whole
    own = _mending_way([finding], situation)
    # What can be typed for this finding alone is still worth having, beside the wizard's way to cure all.
    return own if own.commands and not _actions([finding], "libraries", "into-sight") else whole


def _is_error(finding: Finding) -> bool:
    return finding.severity == "error"


def _actions(findings: Sequence[Finding], *kinds: str) -> list[Action]:
    return [action for finding in findings for action in finding.cure if action.kind in kinds]


def _mending_way(findings: Sequence[Finding], situation: Situation) -> Way:
    """The way that keeps the installed TensorFlow."""
    if not _actions(findings, "libraries", "into-sight"):
        return _packages_way(findings, situation)
    if _actions(findings, "libraries"):
        return _libraries_way(findings, situation)
    into_sight = libraries.into_sight_way(situation)
    if into_sight and (into_sight.commands or not _actions(findings, "fit", "reinstall")):
        return _followed_by_packages(into_sight, findings, situation)
    return libraries.libraries_by_wizard(situation.build, situation, only_cudnn=False)


def _libraries_way(findings: Sequence[Finding], situation: Situation) -> Way:
    """The way that installs CUDA and cuDNN: with the user's own tool where that will do, and else by the wizard."""
    named_cuda = max(parse(action.arguments[0]) for action in _actions(findings, "libraries"))
    named_cudnn = max(parse(action.arguments[1]) for action in _actions(findings, "libraries"))
    build = libraries.build_to_serve(situation, named_cuda, named_cudnn)
    only_cudnn = all(each.layer == "cudnn" for each in findings if _actions([each], *_MENDING))
    if build and only_cudnn and not situation.tensorflow and (wheel := libraries.cudnn_wheel_way(build, situation)):
        return wheel
    is_private = situation.environment is not None and situation.environment.kind == "private"
    if build and situation.tensorflow and not is_private and libraries.extra_is_enough(build, situation):
        return _with_the_extra(build, findings, situation)
    if build and (commands := libraries.conda_libraries(build, situation)):
        words = Text(N_("Let conda add CUDA {cuda} and its cuDNN to this environment."), cuda=show(build.cuda))
        return _followed_by_packages(Way(tuple(commands), repair_task(situation), words), findings, situation)
    return libraries.libraries_by_wizard(build, situation, only_cudnn)


def _followed_by_packages(first: Way, findings: Sequence[Finding], situation: Situation) -> Way:
    if not _actions(findings, "fit", "reinstall"):
        return first
    packages = _packages_way(findings, situation)
    return first._replace(commands=(*first.commands, *packages.commands), installs=packages.installs)


def _with_the_extra(build: Build, findings: Sequence[Finding], situation: Situation) -> Way:
    """Let the and-cuda extra bring NVIDIA's libraries, in the same command that fits the other packages."""
    requirements = [
        _tensorflow(situation, "[and-cuda]"),
        *_companions(findings, situation),
        *libraries.beside_the_extra(build, situation),
    ]
    commands = remove_tensorflow(situation) if _actions(findings, "reinstall") else []
    if damaged := libraries.damaged_wheels(situation):
        commands += installers.restore(situation, damaged)
    commands += installers.install(situation, [*requirements, *_neighbours(findings, situation)])
    commands += libraries.after_the_extra(build, situation)
    words = Text(N_("Install the NVIDIA libraries that TensorFlow {tensorflow} asks for."), tensorflow=build.name)
    return Way(tuple(commands), _lasting_repair(situation), words, tuple(requirements))


def _packages_way(findings: Sequence[Finding], situation: Situation) -> Way:
    """Reinstall TensorFlow, or only fit the packages beside it."""
    companions = _companions(findings, situation)
    reinstalls = bool(_actions(findings, "reinstall"))
    if not situation.tensorflow and (reinstalls or not companions):
        return _without_version(reinstalls)
    neighbours = _neighbours(findings, situation)
    if reinstalls:
        commands = _reinstall(situation, [*companions, *neighbours])
        words = N_("Remove TensorFlow, then install version {tensorflow} again.")
    else:
        # With TensorFlow named, the installer keeps to its own limits too. A lock file does that anyway.
        held = [] if _is_held_anyway(findings, situation) else [_tensorflow(situation)]
        commands = installers.install(situation, [*held, *companions, *neighbours] or [_tensorflow(situation)])
        words = N_("Install versions that fit: {requirements}.")
        if not companions:
            words = N_("Install the versions that TensorFlow {tensorflow} asks for.")
    said = Text(words, tensorflow=situation.tensorflow, requirements=", ".join(companions))
    cautions = numpy_1.cautions(situation) if NUMPY_1 in companions else ()
    return Way(tuple(commands), _repair_of_packages(findings, situation), said, tuple(companions), cautions)


def _without_version(reinstalls: bool) -> Way:
    """The way where a log does not say which TensorFlow it is."""
    if reinstalls:
        return Way(task=Task("new"), words=Text(NEW_FOR_THIS_PC))
    return Way(task=Task("repair"), words=Text(REPAIR_ANY_RELEASE))


def _is_held_anyway(findings: Sequence[Finding], situation: Situation) -> bool:
    """Whether TensorFlow is best left out of the command.

    A requirement that another package or the program has may go against TensorFlow's, and pip would then refuse.
    """
    if not situation.tensorflow or installers.keeps_lock_file(situation):
        return True
    if installers.overwritten_by_pip(situation, [installers.name_of(each) for each in _asked(findings)]):
        return True  # the command is pip's then, which must leave conda's TensorFlow alone
    return any(_may_go_against_tensorflow(each, situation) for each in _asked_by_others(findings, situation))


def _may_go_against_tensorflow(requirement: str, situation: Situation) -> bool:
    tensorflow = situation.environment.tensorflow if situation.environment else None
    limit = tensorflow.requires.get(installers.name_of(requirement)) if tensorflow else None
    return limit is None or not can_both_hold(requirement, limit)


def _asked_by_others(findings: Sequence[Finding], situation: Situation) -> list[str]:
    """What a log shows that the program or another package needs, beyond TensorFlow's own limits."""
    own: set[str | None] = set(needed_pins(situation.release).values())
    environment = situation.environment
    if environment and environment.tensorflow:
        scanned = installed_findings(environment, environment.tensorflow)
        own.update(each.requirement for each in scanned)
    return [each for each in _asked(findings) if each not in own]


def _repair_of_packages(findings: Sequence[Finding], situation: Situation) -> Task | None:
    """The task that makes this change. A repair knows TensorFlow's own limits, and not a program's."""
    if not _asked_by_others(findings, situation):
        return _lasting_repair(situation)
    return None if _actions(findings, "reinstall") else addition_task(situation, _companions(findings, situation))


def _lasting_repair(situation: Situation) -> Task | None:
    """The repair, unless the tool that keeps the project's lock file would take its packages back."""
    return None if installers.keeps_lock_file(situation) else repair_task(situation)


def _reinstall(situation: Situation, others: list[str]) -> list[str]:
    environment = situation.environment
    if environment and "tensorflow-base" in environment.conda_packages:
        return [installers.conda(situation, "install", "--force-reinstall", f"tensorflow-base={situation.tensorflow}")]
    return [*remove_tensorflow(situation), *installers.pip(situation, "install", _tensorflow(situation), *others)]


def _tensorflow(situation: Situation, extra: str = "") -> str:
    """The requirement that holds TensorFlow at the installed version."""
    package = situation.package.removesuffix("-intel")  # on Windows, tensorflow brings that one
    has_patch = len(parse(situation.tensorflow)) > 2
    return f"{package}{extra}=={situation.tensorflow}{'' if has_patch else '.*'}"


def _asked(findings: Sequence[Finding]) -> list[str]:
    return [requirement for action in _actions(findings, "fit") for requirement in action.arguments]


def _companions(findings: Sequence[Finding], situation: Situation) -> list[str]:
    """What the findings ask for, and the limits that this TensorFlow needs although its metadata does not say so."""
    by_name = {} if situation.tool == "conda" else needed_pins(situation.release)  # conda's builds have other limits
    by_name |= {installers.name_of(requirement): requirement for requirement in _asked(findings)}
    return with_keras_for_numpy_1(list(by_name.values()), situation.release)


def _neighbours(findings: Sequence[Finding], situation: Situation) -> list[str]:
    """The installed packages that must move with NumPy or Keras."""
    environment = situation.environment
    if environment is None or situation.tool not in ("pip", "uv"):
        return []
    moved = (code for code in _NEIGHBOURS if any(each.has_code(code) for each in findings))
    named = set(map(installers.name_of, _asked(findings)))
    built_on_them = (name for code in moved for name in _NEIGHBOURS[code])
    return [name for name in built_on_them if name in environment.all_packages and name not in named]
