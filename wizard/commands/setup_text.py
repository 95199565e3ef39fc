"""The text in which `setup` shows a flow before it asks."""

from collections.abc import Iterator

from wizard.commands.consent import plan_lines
from wizard.i18n import _
from wizard.plan.model import Route
from wizard.plan.own_commands import job_command
from wizard.plan.sizes import size_text
from wizard.setup.flow import SetupFlow
from wizard.setup.imports import earlier_release_advice


def job_lines(flow: SetupFlow) -> Iterator[str]:
    """What the job changes and what it costs, and then the steps that are left to the user."""
    job = flow.job
    if flow.adds_packages and not job.has_work:
        yield _("{path} has these packages already.").format(path=job.prefix)
        return
    if not job.has_work:
        yield _("There is nothing to repair in {path}.").format(path=job.prefix)
        return
    yield from plan_lines([*job.changes, *job.package_changes], job.cautions, job.under_nvidia_licence)
    yield ""
    if flow.options.offline:
        yield _("Download: none. The files come from {path}").format(path=flow.options.offline)
    elif job.size.download:
        yield _("Download about {size}").format(size=size_text(job.size.download))
    elif job.is_resolved:
        yield _("No download")
    if job.size.disk:
        yield _("Disk space about {size}").format(size=size_text(job.size.disk))
    yield _("This needs no admin rights, and undo takes all of it back.")
    yield from step_lines(flow.route)


def import_lines(flow: SetupFlow) -> Iterator[str]:
    """How the test of importing the new packages went."""
    if flow.failed_imports:
        yield ""
        yield from (f"  ! {each.text}" for each in flow.failed_imports)
        if advice := earlier_release_advice(flow.job, flow.failed_imports):
            yield str(advice)
        if any(each.misses_a_package and not each.is_left_out for each in flow.failed_imports):
            yield _("To install a package that is missing, run: {command}").format(
                command=job_command(flow.job, "add", "--python", flow.job.python, "PACKAGE")
            )
    elif flow.job.modules:
        yield _("Imported without error: {list}").format(list=", ".join(flow.job.modules))


def step_lines(route: Route) -> Iterator[str]:
    """The steps of a route that the wizard cannot do itself."""
    for step in route.steps:
        yield ""
        yield _("Left for you to do: {step}").format(step=step.title)
        yield from (f"    {each.text} {each.link or each.command}".rstrip() for each in step.instructions)
        if step.permanent:
            yield "    " + _(
                "This needs admin rights and changes the whole PC. The wizard cannot undo it; its own uninstaller can."
            )
    yield ""
