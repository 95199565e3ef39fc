"""Turns what a job leaves open into exact files: a repair's requirements, added packages, and conda-forge's CUDA."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from packaging.requirements import Requirement

from wizard.catalog.builds import TENSORFLOW_PACKAGES
from wizard.catalog.numpy_builds import needs_numpy_2
from wizard.catalog.recipes import Pin
from wizard.diagnose.origin import is_in_tf1_mode
from wizard.diagnose.packages import needed_pins
from wizard.errors import SetupError
from wizard.i18n import N_, Text, _
from wizard.installed_files import CONSTRAINTS, Marker
from wizard.plan.changes import BuildFromSource, PackageChange
from wizard.plan.job import Job, described
from wizard.plan.lock import marker_with, own_wheels
from wizard.plan.own_commands import job_command
from wizard.plan.sizes import size_of_pins
from wizard.plan.wishes import Addition, ProjectWish, last_day_of
from wizard.project.imports import main_module_of
from wizard.setup.context import SetupContext
from wizard.setup.dated import DatedResolver
from wizard.setup.download import network_explained
from wizard.setup.failures import explained
from wizard.setup.giving_way import needs_words
from wizard.setup.index import Platform
from wizard.setup.problem import Problem, Unsolvable, Wanted
from wizard.setup.progress import Progress
from wizard.setup.project_look_up import pin_project, pinned
from wizard.setup.quirks import with_undeclared
from wizard.setup.requirements import Breakage, Neighbours
from wizard.setup.solver import NoSolution, Question, Solver, open_solver
from wizard.setup.wheel_tags import wheel_platforms
from wizard.versions import Version, parse, show


def complete_pins(shop: SetupContext, pins: tuple[Pin, ...]) -> tuple[Pin, ...]:
    """Ask the conda channel for the file and hash of each pin that has only a version."""
    known = [pin for pin in pins if pin.file]
    unknown = [pin for pin in pins if not pin.file]
    if not unknown:
        return pins
    shop.report(Progress("lookup"))
    with explained(), network_explained(), shop.sources() as sources:
        return (*known, *sources.pin_conda(unknown, shop.stop_if_cancelled))


def pin_job(context: SetupContext, job: Job) -> Job:
    """Resolve a job of any kind. The environment is only read."""
    if isinstance(job.wish, ProjectWish):
        return pin_project(context, job, job.wish)
    if isinstance(job.wish, Addition):
        return _pin_addition(context, job, job.wish)
    return pin_repair(context, job)


def pin_repair(shop: SetupContext, job: Job) -> Job:
    """Resolve a repair: ask uv what it would install, with the packages that must move along, and pin that."""
    if job.is_resolved:
        return job
    with open_solver(shop) as solver:
        neighbours = Neighbours(shop.target, job)
        reinstall = [*job.reinstall, *_damaged(neighbours)]

        def ask(also: Sequence[str]) -> dict[str, str]:
            # A neighbour's own wish for TensorFlow must not bring back the package that the repair removes.
            question = Question([*job.requirements, *also], excluded=job.removals, reinstall=reinstall)
            return solver.changes_to(job, question)

        versions = _with_neighbours(neighbours, ask)
        resolved = _with_versions(solver, job, neighbours, versions, _platform(shop, job, show(job.python_version)))
    broken = neighbours.broken_by(versions)
    cautions = (*job.cautions, *_breakage_cautions(job, broken))
    return replace(resolved, cautions=cautions, breaks=tuple(each.name for each in broken))


def _with_neighbours(neighbours: Neighbours, ask: Callable[[Sequence[str]], dict[str, str]]) -> dict[str, str]:
    """Solve again with each package that the answer would break, until all that can move along have done so.

    Asking for every installed package at once would fail on any old conflict that has nothing to do with TensorFlow.
    """
    versions = ask([])
    moving: list[str] = []
    tried: set[str] = set()
    while name := next((each.name for each in neighbours.broken_by(versions) if each.name not in tried), None):
        tried.add(name)
        if not neighbours.can_replace(name):
            continue
        try:
            versions = ask([*moving, name])
        except NoSolution:
            continue
        moving.append(name)
    return versions


def _breakage_cautions(job: Job, broken: Sequence[Breakage]) -> Iterator[Text]:
    for each in broken:
        words = N_("{name} {version} needs {requirement}, and the wizard cannot make it fit. It may stop working.")
        yield Text(words, name=each.name, version=each.version, requirement=each.requirement)
    if broken:
        words = N_("To leave this environment as it is, give TensorFlow one of its own: {command}")
        yield Text(words, command=job_command(job, "setup", "--tensorflow", job.build.name))


def _pin_addition(context: SetupContext, job: Job, addition: Addition) -> Job:
    with open_solver(context) as solver:
        neighbours = Neighbours(context.target, job)
        problem = _addition_problem(context, job, addition, neighbours)
        staying: list[str] = []
        try:
            resolver = DatedResolver(solver, problem, lambda question: solver.changes_to(job, question))
            versions = resolver.solve()
            while broken := [each for each in neighbours.broken_by(versions) if each.name not in staying]:
                staying += [each.name for each in broken]
                versions = resolver.solve([_as_it_may_move(neighbours, name) for name in staying])
        except Unsolvable as failure:
            raise SetupError("\n".join(_refusal_lines(job, problem, failure))) from None
        if not versions:
            return described(replace(job, requirements=()), [])
        resolved = _with_versions(solver, job, neighbours, versions, problem.platform)
    added = [pin for pin in resolved.pins if not pin.is_tool]
    modules = filter(None, (main_module_of(Requirement(each).name) for each in addition.requirements))
    return replace(
        resolved,
        cautions=(*job.cautions, *resolver.cautions(versions)),
        marker=_marker_after(job.marker, addition, added),
        modules=tuple(dict.fromkeys([*job.modules, *modules, "tensorflow"])),
    )


def _addition_problem(context: SetupContext, job: Job, addition: Addition, neighbours: Neighbours) -> Problem:
    tensorflow = addition.environment.tensorflow
    assert tensorflow
    release = parse(tensorflow.version)[:2]
    lines = context.target.read_text(context.target.path.join(job.prefix, CONSTRAINTS)).split()
    held = [line for line in lines if line[0].isalnum()] or list(needed_pins(release).values())
    if needs_numpy_2(release):  # an earlier wizard left this out of the environment's own limits
        held.append("numpy>=2")
    requirements = map(Requirement, addition.requirements)
    wanted = [Wanted(each.name, str(each.specifier), tuple(sorted(each.extras))) for each in requirements]
    package = "tensorflow" if tensorflow.package == "tensorflow-intel" else tensorflow.package
    return Problem(
        platform=_platform(context, job, addition.environment.version or show(job.python_version)),
        package=package if package in neighbours.installed else tensorflow.package,
        version=tensorflow.version,
        day=_day_of(addition, release),
        wanted=with_undeclared(wanted, release),
        limits=tuple(each for each in held if not each.startswith("tensorflow==")),
        kept={name: wheel.version for name, wheel in neighbours.installed.items()},
        may_give_way=False,
        installed=neighbours.installed.keys(),
        is_in_tf1_mode=is_in_tf1_mode(addition.environment),
    )


def _day_of(addition: Addition, release: Version) -> str:
    """Give the day whose packages the environment has."""
    marker = addition.environment.marker
    recipe = addition.recipe
    return (marker.day if marker else "") or (recipe.date if recipe else "") or last_day_of(release)


def _as_it_may_move(neighbours: Neighbours, name: str) -> str:
    return name if neighbours.can_replace(name) else f"{name}=={neighbours.installed[name].version}"


def _marker_after(marker: Marker | None, addition: Addition, added: Sequence[Pin]) -> Marker | None:
    """Record the added files, so that running set-up again keeps them."""
    if marker is None or addition.recipe is None:
        return None
    usual = [pin for pin in addition.recipe.pins("tensorflow", "extras") if pin.name in marker.packages]
    wheels = {pin.name: pin for pin in (*(own_wheels(marker) or usual), *added)}
    return marker_with(marker, list(wheels.values()))


def _refusal_lines(job: Job, problem: Problem, failure: Unsolvable) -> Iterator[str]:
    asked = [each for each in failure.culprits if not each.is_constraint]
    asked = asked or [each for each in problem.wanted if not each.is_constraint]
    wanted = ", ".join(each.requirement for each in asked)
    words = _("{requirement} does not fit this environment, which has TensorFlow {tensorflow}.")
    yield words.format(requirement=wanted, tensorflow=problem.version)
    yield from (f"    {reason}" for reason in failure.reasons())
    for each in failure.culprits:
        if each.is_constraint:
            yield f"    {needs_words(str(each.place), each.requirement)}"
    for limit in failure.limits:
        words = _("The wizard keeps to {limit} here, so that this TensorFlow goes on working.")
        yield "    " + words.format(limit=limit)
    if any(each.specifier for each in asked):
        words = _("Leave the version out, and the wizard will find one that fits: {command}")
        yield words.format(
            command=job_command(job, "add", "--python", job.python, *(each.name for each in problem.wanted))
        )
    words = _("For another TensorFlow in an environment of its own, run: {command}")
    yield words.format(command=job_command(job, "setup", "--add", *job.requirements))


def _with_versions(
    solver: Solver, job: Job, neighbours: Neighbours, versions: Mapping[str, str], platform: Platform
) -> Job:
    """Give the job that installs these versions into an existing environment."""
    old = {name: wheel.version for name, wheel in neighbours.installed.items()}
    after = {**old, **versions}
    same_release = [f"--tensorflow={after[name]}" for name in TENSORFLOW_PACKAGES if name in after][:1]
    for name in versions.keys() & neighbours.installed.keys():
        if not neighbours.has_file_list(name):
            words = _(
                "{name} has no list of its files, so it cannot be replaced safely. "
                "Set up a private environment instead: {command}"
            )
            raise SetupError(words.format(name=name, command=job_command(job, "setup", *same_release)))
    pins = pinned(solver, versions, platform)
    removed = [PackageChange(name, old[name], None) for name in job.removals if name in old]
    added = [PackageChange(pin.name, old.get(pin.name), pin.version) for pin in pins]
    every = (*job.pins, solver.engine, *pins)
    resolved = replace(job, pins=every, requirements=(), size=size_of_pins(every))
    return described(resolved, [*job.planned, *BuildFromSource.of(pins), *removed, *added])


def _platform(context: SetupContext, job: Job, python: str) -> Platform:
    return Platform(python, tuple(wheel_platforms(job.os == "windows", parse(context.target.glibc()))))


def _damaged(neighbours: Neighbours) -> list[str]:
    """List TensorFlow's and NVIDIA's packages that have lost a file. uv would take them for installed."""
    installed = neighbours.installed
    return [name for name, wheel in installed.items() if name.startswith(("nvidia-", "tensorflow")) and not wheel.whole]
