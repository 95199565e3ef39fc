"""The button for one finding: the job or route that does what its tf-gpu-wizard command does."""

from collections.abc import Callable
from dataclasses import replace

from wizard.diagnose.cures import HERE, Task
from wizard.diagnose.findings import Finding
from wizard.diagnose.rules import diagnose
from wizard.diagnose.situation import situation_of
from wizard.errors import InputError
from wizard.i18n import N_, Text
from wizard.installed_files import EnvironmentSpec
from wizard.plan.addition import addition_route
from wizard.plan.advice import advise
from wizard.plan.hook import saved_settings
from wizard.plan.library_jobs import cudnn_help, job_for, path_help
from wizard.plan.mend import mend_job
from wizard.plan.model import Route
from wizard.plan.private import private_job
from wizard.plan.project import project_in_wsl, project_job
from wizard.plan.remedies import Remedy, remedy
from wizard.plan.routes import SYSTEM_STEPS, guided_routes, job_route
from wizard.plan.version_routes import routes_for_version
from wizard.plan.wsl_route import wsl_route
from wizard.project import needs_of_packages
from wizard.snapshot import Snapshot
from wizard.versions import parse

ProjectPlanner = Callable[[Snapshot, EnvironmentSpec], Route]
"""Reads the spec's project and gives the route to its environment, as set-up's `project_route` does."""


def fix_for(snapshot: Snapshot, finding: Finding, plan_project: ProjectPlanner | None = None) -> Remedy | None:
    """Give what the wizard can do about a finding on this PC, whether a scan, a log or the live test found it.

    None where it can do nothing. A route with no steps and no job means: run the live test. Without `plan_project`,
    a project gets its TensorFlow and none of its other packages.
    """
    if not finding.has_cure:
        return None
    if not finding.advice.commands:
        finding = _advised(snapshot, finding)
    task = finding.advice.task
    if task is None:
        return _system_step(snapshot, finding)
    try:
        found = _for_project(snapshot, task, plan_project) or _remedy(snapshot, finding, task)
    except InputError:
        return None
    return found._replace(command=finding.advice.wizard_command) if found else None


def _advised(snapshot: Snapshot, finding: Finding) -> Finding:
    """The finding with the advice that it gets among all that the scan finds."""
    scanned = diagnose(snapshot)
    findings = scanned if finding in scanned else [finding]
    return advise(findings, situation_of(snapshot))[findings.index(finding)]


def _system_step(snapshot: Snapshot, finding: Finding) -> Remedy | None:
    """The guide's step for the driver or the like, where the scan finds fault with that too."""
    route = guided_routes(snapshot)[0]
    for step in route.steps:
        if step.key in SYSTEM_STEPS and step.key in finding.record.remedies:
            return Remedy(step.title, step.why, route, EnvironmentSpec())
    return None


def _for_project(snapshot: Snapshot, task: Task, plan_project: ProjectPlanner | None) -> Remedy | None:
    """The environment with all of a project's packages, if the task is about one whose files can be read from here."""
    scanned = snapshot.project.folder if snapshot.project and task.kind == "project" else ""
    folder = task.project or scanned
    if plan_project is None or folder in ("", HERE) or snapshot.distribution:
        return None
    release = None if task.kind == "project" else task.release or None
    spec = EnvironmentSpec(
        project=folder, tensorflow=release, gpu=task.kind != "processor", tf1_mode=task.kind == "tf1-mode"
    )
    unasked = replace(spec, tensorflow=None)
    if task.or_older and (route := plan_project(snapshot, unasked)).target.build.release < parse(task.release):
        spec = unasked
    else:
        route = plan_project(snapshot, spec)
    return _for_route(route, N_("Try WSL2") if route.key == "wsl" else N_("Set it up for me"), spec)


def _for_packages(snapshot: Snapshot, task: Task) -> Remedy:
    """The new environment that holds the task's packages."""
    spec = EnvironmentSpec(tensorflow=task.release or None, packages=task.packages)
    needs = needs_of_packages(spec.packages, spec.tensorflow)
    if task.kind == "wsl":
        return _for_route(project_in_wsl(snapshot, spec, needs, None), N_("Try WSL2"), spec)
    return _for_route(job_route(snapshot, project_job(snapshot, spec, needs)), N_("Set it up for me"), spec)


def _remedy(snapshot: Snapshot, finding: Finding, task: Task) -> Remedy | None:
    match task.kind:
        case "repair":
            job = mend_job(snapshot)
            return _for_route(job_route(snapshot, job), N_("Repair this environment"), job.spec)
        case "add":
            return _for_route(addition_route(snapshot, task.packages), N_("Do it for me"))
        case "new" | "wsl" if task.packages:
            return _for_packages(snapshot, task)
        case "new" | "project" | "wsl" | "processor":
            return _new_environment(snapshot, task)
        case "fix-path" | "cudnn":
            return _one_step(snapshot, finding, task)
        case "guide":
            return _for_route(guided_routes(snapshot)[0], N_("Go step by step"))
        case "next-try":
            return remedy(snapshot, [finding])
        case "save-setting" if finding.has_code("gpu-memory") and snapshot.environment:
            return remedy(snapshot, [], saved_settings(snapshot.environment))
        case "save-setting" | "verify":  # the live test finds the setting that works, and then offers it
            route = replace(guided_routes(snapshot)[0], steps=())
            button = N_("Test again") if task.kind == "verify" else N_("Find the setting for me")
            return Remedy(Text(button), finding.fixes[0], route, EnvironmentSpec())
        case _:  # the scan that "check" asks for is here already
            return None


def _new_environment(snapshot: Snapshot, task: Task) -> Remedy | None:
    """The way to the task's release, or to the project's, with no other packages."""
    release = task.release
    if task.kind == "project" and not release and snapshot.project and snapshot.project.versions:
        release = snapshot.project.versions[0]
    if task.kind == "project" and not release:  # the usual release is what has just failed
        return None
    spec = EnvironmentSpec(tensorflow=release or None, gpu=task.kind != "processor")
    route: Route | None
    if task.kind == "wsl":
        route = wsl_route(snapshot, spec)
    elif release:
        route = next(iter(routes_for_version(snapshot, spec).routes), None)
    else:
        route = job_route(snapshot, private_job(snapshot))
    if route is None:
        return None
    if route.key == "wsl":
        return _for_route(route, N_("Try WSL2"), spec)
    if route.job is None:
        return _for_route(route, N_("Go step by step"))
    return _for_route(route, N_("Set it up for me"), route.job.spec)


def _one_step(snapshot: Snapshot, finding: Finding, task: Task) -> Remedy | None:
    guided = guided_routes(snapshot)[0]
    offer = path_help(snapshot, guided.target) if task.kind == "fix-path" else cudnn_help(snapshot, guided.target)
    if offer is None:
        return None
    route = replace(guided, steps=(), job=job_for(snapshot, guided.target, offer))
    return Remedy(Text(N_("Do it for me")), finding.fixes[0], route, EnvironmentSpec())


def _for_route(route: Route, button: str, spec: EnvironmentSpec | None = None) -> Remedy:
    return Remedy(Text(button), route.summary, route, spec or EnvironmentSpec())
