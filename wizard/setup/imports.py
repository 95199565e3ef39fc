"""Imports a project's packages in their new environment, to tell the user of any that fail."""

import json
import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from wizard.bundled import resource_path
from wizard.catalog.builds import TENSORFLOW_PACKAGES, last_with_keras_2
from wizard.catalog.names import package_with
from wizard.catalog.package_names import needs_by_name
from wizard.i18n import N_, Text, _
from wizard.plan.job import Job
from wizard.plan.own_commands import job_command
from wizard.setup.conflicts import name_in
from wizard.setup.context import SetupContext
from wizard.setup.failures import explained
from wizard.versions import show

_LONGEST_IMPORT = 300
"""In seconds. A virus scanner makes the first import of TensorFlow very slow."""
_LONGEST_ERROR = 300
_MISSING_MODULE = re.compile(r"ModuleNotFoundError: No module named '([\w.]+)'")
_RAISED = re.compile(r"\w+: ")
_MISSING_PART = re.compile(r"(?:from|module|named) '(?:tensorflow|keras)[.']|not supported in Keras 3")


@dataclass(frozen=True)
class FailedImport:
    module: str
    error: str

    @property
    def text(self) -> Text:
        return Text(N_("import {module} fails: {error}"), module=self.module, error=self.error)

    @property
    def undeclared_package(self) -> str | None:
        """The well-known package that the module imports without saying so in its metadata, if that is why it fails."""
        missing = _MISSING_MODULE.fullmatch(self.error)
        if missing is None or missing[1] == self.module.partition(".")[0]:
            return None
        package = _requirement_for(missing[1])
        return None if package in TENSORFLOW_PACKAGES else package

    @property
    def misses_a_package(self) -> bool:
        return bool(_MISSING_MODULE.fullmatch(self.error))

    @property
    def is_left_out(self) -> bool:
        """Whether the module itself is missing though its package is known, so that `add` could not get it either."""
        return self.error.endswith(f"No module named '{self.module}'") and bool(package_with(self.module))

    @property
    def misses_part_of_tensorflow(self) -> bool:
        """Whether another package asks TensorFlow or Keras for a name that it lacks."""
        return self.module not in ("tensorflow", "keras") and bool(_MISSING_PART.search(self.error))


def _requirement_for(module: str) -> str | None:
    """Name a module's package, with a limit where only earlier versions have the module, as with pkg_resources."""
    package = package_with(module)
    limits = (each.requirement for each in needs_by_name().get(module, ()))
    return next((each for each in limits if name_in(each) == package), package)


def earlier_release_advice(job: Job, failed: Sequence[FailedImport]) -> Text | None:
    """Offer the last release with Keras 2, where a package misses a name in a later one."""
    spec = job.spec
    wish = ("--project", spec.project) if spec.project else ("--add", *spec.packages)
    earlier = last_with_keras_2()
    is_later = job.build.release > earlier and bool(spec.project or spec.packages) and not spec.lock
    if not (is_later and any(each.misses_part_of_tensorflow for each in failed)):
        return None
    options = ("--tensorflow", show(earlier), *(() if spec.gpu else ("--cpu",)), *wish)
    words = N_("That package was probably made for an earlier TensorFlow. To try {tensorflow}, run: {command}")
    return Text(words, tensorflow=show(earlier), command=job_command(job, "setup", *options))


def failed_imports(context: SetupContext, job: Job) -> tuple[FailedImport, ...]:
    """Try each of the job's modules. After one that crashes Python, the rest are tried in a new process."""
    problems: dict[str, str] = {}
    with explained():
        while len(problems) < len(set(job.modules)):
            problems.update(_try(context, job, [each for each in dict.fromkeys(job.modules) if each not in problems]))
        # One import may spoil another in the same process, and so hide its real error.
        for module, problem in list(problems.items())[1:]:
            if _RAISED.match(problem) and not _MISSING_MODULE.fullmatch(problem):
                problems.update(_try(context, job, [module]))
    failed = {module: " ".join(problem.split()) for module, problem in problems.items() if problem}
    return tuple(FailedImport(module, problem[:_LONGEST_ERROR]) for module, problem in failed.items())


def _try(context: SetupContext, job: Job, modules: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Give modules with their errors, at least the first. An empty error is a success."""
    host = context.target
    script = host.reach(str(resource_path("environment", "try_imports.py")))
    names = "names=" + ",".join(job.imported_names)
    waiting = list(modules)
    deadline = time.monotonic() + _LONGEST_IMPORT
    # -I keeps the working folder, which may be the project's, out of the search, so that none of its code runs.
    with host.start([job.python, "-I", "-B", script, names, *modules], host.environ()) as process:
        while waiting and process.exit_code is None and time.monotonic() < deadline:
            context.stop_if_cancelled()
            line = process.read(0.1)
            if line and line.text.startswith('{"module": "' + waiting[0] + '"'):
                yield waiting.pop(0), json.loads(line.text)["problem"]
                deadline = time.monotonic() + _LONGEST_IMPORT
        status = process.exit_code
    if waiting and status is None:
        yield waiting[0], _("It did not finish.")
    elif waiting:
        yield waiting[0], _("Python stopped with status {status}.").format(status=status)
