"""What the user wants to run, and how this PC could run it. It needs no Qt, and works off the UI thread."""

import os
from dataclasses import dataclass, replace

from wizard.diagnose.findings import Finding
from wizard.errors import InputError
from wizard.i18n import N_, Text, Words
from wizard.installed_files import EnvironmentSpec
from wizard.plan.model import Route
from wizard.plan.needs import plan_needs
from wizard.plan.version_routes import routes_for_version
from wizard.plan.ways import Way, is_likely_to_work
from wizard.project import Needs, read_project, unless_older_is_needed
from wizard.setup.flow import new_environment, project_route
from wizard.snapshot import Snapshot
from wizard.versions import parse

LOCK_ENDING = ".lock.json"


@dataclass(frozen=True)
class Wish:
    """A certain version, a project, a project with a version that outranks its files, or an exported environment."""

    tensorflow: str | None = None
    project: Needs | None = None
    lock: str | None = None

    @property
    def path(self) -> str | None:
        """The folder or file that the user gave."""
        return self.project.path if self.project else self.lock


@dataclass(frozen=True)
class Outlook:
    """The ways to a wish on one PC."""

    wish: Wish
    routes: tuple[Route, ...] = ()
    """To what was asked for, the best first."""
    alternatives: tuple[Route, ...] = ()
    """To other versions. Each one's summary says what it means for the user's code."""
    notices: tuple[Words, ...] = ()
    """Why it cannot simply go on the card."""
    findings: tuple[Finding, ...] = ()
    """The doubts about the project itself."""

    @property
    def choices(self) -> tuple[Route, ...]:
        return self.routes + self.alternatives


def read_wish(path: str, tensorflow: str | None, or_older: bool = False) -> Wish:
    """Read a project, or take a lock file. Raises InputError where nothing can be read."""
    if path.lower().endswith(LOCK_ENDING):
        return Wish(lock=os.path.abspath(path))
    if or_older and tensorflow:
        tensorflow = unless_older_is_needed(path, tensorflow)
    return Wish(tensorflow, read_project(path, tensorflow))


def likeliest_python(snapshot: Snapshot, wish: Wish | None) -> str | None:
    """Give the chosen Python, unless the wish's project rules out its TensorFlow and allows another Python's."""
    options = wish.project.options_on(snapshot.os) if wish and wish.project else ()
    allowed = {option.release for option in options}
    fitting = [
        each.python
        for each in snapshot.environments
        if each.tensorflow and parse(each.tensorflow.version)[:2] in allowed
    ]
    return fitting[0] if fitting and snapshot.selected not in fitting else snapshot.selected


def outlook_for(snapshot: Snapshot, wish: Wish) -> Outlook:
    """Ask the planner for the ways to a wish. Where there is none, a notice says why."""
    try:
        if wish.project:
            return _for_project(snapshot, wish, wish.project)
        if wish.lock:
            return Outlook(wish, (new_environment(snapshot, EnvironmentSpec(lock=wish.lock)),))
        found = routes_for_version(snapshot, EnvironmentSpec(tensorflow=wish.tensorflow))
    except InputError as error:
        return Outlook(wish, notices=(str(error),))
    alternatives = (found.alternative,) if found.alternative else ()
    return Outlook(wish, found.routes, alternatives, (found.notice,) if found.notice else ())


def _for_project(snapshot: Snapshot, wish: Wish, needs: Needs) -> Outlook:
    answer = plan_needs(snapshot, needs)
    doubts = [each for each in answer.findings if each.code.startswith("project-")]
    # The driver is left out, since it is one of a route's steps.
    notices: list[Words] = [each.title for each in answer.findings if each not in doubts and each.layer != "driver"]
    allowed = {option.tensorflow for option in needs.options}
    routes: list[Route] = []
    alternatives = []
    for way in filter(None, (answer.plan, *answer.alternatives)):
        try:
            route = _route_for(snapshot, wish, needs, way, is_best=way is answer.plan)
        except InputError as error:
            if way is answer.plan:
                notices.append(str(error))
            continue
        if way.tf1_mode or way.leaves_only_pins:
            routes.insert(0 if is_likely_to_work(snapshot, way) else len(routes), route)
        elif way.tensorflow in allowed:
            routes.append(route)
        else:
            alternatives.append(route)
    return Outlook(wish, tuple(routes), tuple(alternatives), tuple(notices), tuple(doubts))


def _route_for(snapshot: Snapshot, wish: Wish, needs: Needs, way: Way, is_best: bool) -> Route:
    """The route for one way to run a project, with a title that tells it from the others."""
    if is_best:
        route = project_route(snapshot, EnvironmentSpec(project=needs.path, tensorflow=wish.tensorflow))
    elif way.tf1_mode:
        route = project_route(snapshot, EnvironmentSpec(project=needs.path, tf1_mode=True), where=way.where)
    else:
        spec = EnvironmentSpec(project=needs.path, tensorflow=way.tensorflow, gpu=way.gpu)
        route = project_route(snapshot, spec, where=way.where)
    if way.tf1_mode:
        title = N_("TensorFlow 1 mode, on the card")
    elif not route.target.gpu:
        title = N_("TensorFlow {tensorflow}, on the processor")
    elif route.target.in_wsl:
        title = N_("TensorFlow {tensorflow}, in WSL2")
    else:
        title = N_("TensorFlow {tensorflow}, on the card")
    summary = way.meaning or route.summary
    if way.breaks:
        summary = Text(N_("{meaning}\nIt goes against this: {reason}"), meaning=summary, reason=way.breaks[0])
    return replace(route, title=Text(title, tensorflow=route.target.build.name), summary=summary)


def is_program(path: str) -> bool:
    """Whether a dropped file is one to run."""
    return path.lower().endswith((".py", ".ipynb"))
