"""The job that adds packages to an environment that has TensorFlow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from wizard.catalog.builds import TENSORFLOW_PACKAGES, nearest_build
from wizard.catalog.names import last_release_for
from wizard.catalog.recipes import OLDEST_PYTHON, find_recipe
from wizard.catalog.tf1_mode import STANDS_FOR
from wizard.diagnose.origin import is_in_tf1_mode, made_from
from wizard.errors import InputError
from wizard.i18n import N_, Text, _
from wizard.installed_files import Hook
from wizard.plan.changes import AddPackages
from wizard.plan.job import Job, described
from wizard.plan.model import Route
from wizard.plan.own_commands import wizard_command
from wizard.plan.repair import own_site_packages
from wizard.plan.routes import job_route
from wizard.plan.wishes import Addition
from wizard.project.typed import typed_requirement
from wizard.snapshot import Snapshot
from wizard.versions import Version, parse, show


def addition_route(snapshot: Snapshot, packages: Sequence[str]) -> Route:
    """The route that carries out addition_job, and has no steps for the user."""
    job = addition_job(snapshot, packages)
    summary = Text(N_("The wizard finds the versions that fit this TensorFlow, and shows you the changes first."))
    return replace(job_route(snapshot, job), title=Text(N_("Add packages")), summary=summary, steps=())


def addition_job(snapshot: Snapshot, packages: Sequence[str]) -> Job:
    """Plan adding packages, written as for pip, to the chosen Python. InputError where that cannot be done."""
    requirements = tuple(dict.fromkeys(_checked(snapshot, text) for text in packages))
    environment = snapshot.environment
    if not requirements:
        raise InputError(_("Name a package to add."))
    if environment is None or environment.tensorflow is None:
        raise InputError(_("This Python has no TensorFlow. Choose another with --python."))
    site_packages = own_site_packages(environment)
    if site_packages is None:
        raise InputError(
            _("This Python belongs to the system or to the Microsoft Store, so the wizard leaves it alone.")
        )
    if parse(environment.version) < OLDEST_PYTHON:
        words = _("Python {python} is too old for the wizard to change its packages.")
        raise InputError(words.format(python=environment.version))
    origin = made_from(snapshot.os, environment)
    release = STANDS_FOR if is_in_tf1_mode(environment) else parse(environment.tensorflow.version)[:2]
    job = Job(
        kind="repair",
        os=snapshot.os,
        build=nearest_build(parse(environment.tensorflow.version)),
        prefix=environment.prefix,
        python=environment.python,
        python_version=parse(environment.version)[:2],
        site_packages=site_packages,
        hook=Hook(),  # with no card either, set-up leaves the environment's own hook alone
        gpu=False,
        requirements=requirements,
        distribution=snapshot.distribution,
        marker=origin,
        cautions=tuple(_of_ended_packages(snapshot, requirements, release)),
        wish=Addition(requirements, environment, find_recipe(snapshot.os, origin.recipe) if origin else None),
    )
    return described(job, [AddPackages(requirements, environment.prefix)])


def _of_ended_packages(snapshot: Snapshot, requirements: Sequence[str], release: Version) -> Iterator[Text]:
    """Warn of each package that was last made for an earlier release. Most of them install all the same."""
    words = N_("{name} has no version for a TensorFlow after {tensorflow}. To get both, run: {command}")
    for name in (typed_requirement(each).name for each in requirements):
        last = last_release_for(name)
        if last and last < release:
            command = wizard_command(snapshot, "setup", "--add", name)
            yield Text(words, name=name, tensorflow=show(last), command=command)


def _checked(snapshot: Snapshot, text: str) -> str:
    requirement = typed_requirement(text)
    if requirement.name in TENSORFLOW_PACKAGES:
        words = _("An environment keeps its TensorFlow. For another version beside it, run: {command}")
        raise InputError(words.format(command=wizard_command(snapshot, "setup", "--tensorflow", "VERSION")))
    return str(requirement)
