"""The `setup` command: drives set-up's flow in a terminal, and then runs the live test.

Exit status: 0 the card computed, 1 it is installed but the card did not compute, 2 it was not set up.
"""

import contextlib
from argparse import Namespace
from dataclasses import replace

from wizard.catalog.wanted import wanted_version
from wizard.commands.consent import require_consent
from wizard.commands.output import print_lines
from wizard.commands.progress_printer import ProgressPrinter
from wizard.commands.setup_text import import_lines, job_lines, step_lines
from wizard.commands.target import named_distribution, target_of, wants_wsl
from wizard.commands.tf1_mode import refuse_misplaced_tf1_mode
from wizard.commands.verify import run_live_test
from wizard.diagnose.origin import project_of
from wizard.errors import InputError, SetupError
from wizard.host.base import Host
from wizard.i18n import _
from wizard.installed_files import MARKER, EnvironmentSpec
from wizard.plan.folders import python_in
from wizard.plan.model import Route
from wizard.plan.usage import usage_instructions
from wizard.plan.version_routes import routes_for_version
from wizard.project import is_project, unless_older_is_needed
from wizard.quoting import command_line
from wizard.scan import scan
from wizard.setup.context import Options, SetupContext
from wizard.setup.flow import Phase, SetupFlow, cudnn_step, new_environment, path_step, repair
from wizard.setup.offline_folder import folder_beside
from wizard.setup.preflight import absolute_folder
from wizard.setup.transaction import recover
from wizard.setup.wishes import project_route, wsl_environment
from wizard.snapshot import Snapshot
from wizard.versions import show

_ONLY_FOR_NEW_ENVIRONMENT = (
    "dir",
    "offline",
    "no_extras",
    "tested_libraries",
    "recipe",
    "tensorflow",
    "cpu",
    "project",
    "or_older",
    "with_requirements",
    "lock",
    "add",
    "tf1_mode",
)
_MOST_ADDITIONS = 3
"""An import shows only the first package that it misses."""
_NOT_WITH_PACKAGES = ("project", "with_requirements", "lock", "recipe", "offline")


def run(options: Namespace, host: Host) -> int:
    in_wsl = wants_wsl(options, host)
    _refuse_mixed_options(options, in_wsl)
    is_new = _is_for_new_environment(options)
    with contextlib.closing(ProgressPrinter()) as printer:
        needs_network = in_wsl or vars(options).get("add") or vars(options).get("tf1_mode")
        sources = read_options(options, host, finds_offline=is_new and not needs_network)
        context = SetupContext(host, host, sources, on_progress=printer)
        if not options.dry_run:
            recover(context)
        if vars(options).get("with_requirements") and not options.project and is_project(host.working_folder()):
            options = Namespace(**{**vars(options), "project": "."})
        if vars(options).get("or_older"):
            options = _with_version_settled(options, host)
        if is_new and not in_wsl and _version_needs_wsl(options, host, sources):
            options = Namespace(**{**vars(options), "wsl": True})
            in_wsl = True
        if in_wsl and is_new:
            forecast = wsl_environment(scan(host), _spec(options, host, options.dir), named_distribution(options, host))
            if options.dry_run:  # it starts no distribution
                print_lines(job_lines(SetupFlow(forecast, sources)))
                return _end_dry_run()
            _require_wsl_ready(forecast)
        with target_of(options, host) as target:
            if in_wsl and not options.dry_run:
                recover(replace(context, target=target))
            flow = _plan(options, host, target, sources)
            return drive(flow, options, replace(context, target=target), printer)


def read_options(options: Namespace, host: Host, finds_offline: bool = False) -> Options:
    """Where the packages are to come from.

    With `finds_offline`, an offline folder beside the program is used unless an option asks for the network.
    """
    cache = _folder(host, options.cache)
    offline = _folder(host, options.offline)
    asks_for_network = options.index_url or options.channel or cache
    if offline is None and finds_offline and not asks_for_network:
        offline = folder_beside(host)
    return Options(cache, offline, options.index_url, options.channel)


def verify_result(host: Host, python: str) -> int:
    """Run the live test in a Python, and say what to do next. Returns the exit status."""
    print_lines(["", _("Testing {path}").format(path=python)])
    snapshot = scan(host, python)
    if snapshot.project and project_of(snapshot.environment) not in ("", snapshot.project.folder):
        snapshot = replace(snapshot, project=None)  # the command was only typed in another project's folder
    state = run_live_test(host, snapshot)
    if snapshot.environment and (state.gpu_computed or state.cpu_computed):
        instructions = usage_instructions(snapshot, snapshot.environment, state.gpu_computed)
        for instruction in instructions[:-1]:  # the last is a whole script, too long for here
            print_lines(["", str(instruction.text), f"    {instruction.command}"])
    if state.gpu_computed:
        return 0
    if snapshot.environment:
        typed_in = "windows" if snapshot.distribution else snapshot.os
        undo = command_line(typed_in, "tf-gpu-wizard", "undo", "--dir", snapshot.environment.prefix)
        words = _("The environment stays in place. To take the changes back, run: {command}")
        print_lines(["", words.format(command=undo)])
    return 1


def _is_for_one_step(options: Namespace) -> bool:
    return options.cudnn is not None or options.fix_path


def _is_for_new_environment(options: Namespace) -> bool:
    return options.repair is None and not _is_for_one_step(options)


def _refuse_mixed_options(options: Namespace, in_wsl: bool) -> None:
    given = [name for name in _ONLY_FOR_NEW_ENVIRONMENT if vars(options).get(name) not in (None, False)]
    if given and not _is_for_new_environment(options):
        words = _("{option} is for a new environment, and does not go with --repair, --cudnn or --fix-path.")
        raise InputError(words.format(option="--" + given[0].replace("_", "-")))
    if "add" in given and (other := next((name for name in _NOT_WITH_PACKAGES if name in given), None)):
        words = _("--add does not go with {option}. Set that up first, and then use the command add.")
        raise InputError(words.format(option="--" + other.replace("_", "-")))
    refuse_misplaced_tf1_mode(options)
    if options.python is not None and not _is_for_one_step(options):
        raise InputError(_("--python goes with --cudnn or --fix-path. To repair a Python, use --repair."))
    if in_wsl and (_is_for_one_step(options) or options.offline is not None or options.tested_libraries):
        raise InputError(_("--wsl does not go with --offline, --tested-libraries, --cudnn or --fix-path."))


def _with_version_settled(options: Namespace, host: Host) -> Namespace:
    """The options without --tensorflow, if the project needs an older one."""
    spec = _spec(options, host, None)
    if not (spec.project and spec.tensorflow):
        raise InputError(_("--or-older goes with both --tensorflow and --project."))
    return Namespace(**{**vars(options), "tensorflow": unless_older_is_needed(spec.project, spec.tensorflow)})


def _version_needs_wsl(options: Namespace, host: Host, sources: Options) -> bool:
    """Whether only WSL2 brings the version or project to the card. Naming a Windows folder says to stay."""
    spec = _spec(options, host, None)
    if host.os != "windows" or options.dir or sources.offline or spec.lock:
        return False
    if spec.made_for:
        route = project_route(scan(host), spec)
        needs_wsl = route.target.in_wsl
        notice = str(route.summary)
    elif spec.tensorflow is not None:
        found = routes_for_version(scan(host), spec)
        needs_wsl = bool(found.routes) and found.routes[0].target.in_wsl
        notice = str(found.notice)
    else:
        return False
    if needs_wsl:
        print_lines([notice, _("To stay on Windows itself and use the processor, add --cpu."), ""])
    return needs_wsl


def _require_wsl_ready(forecast: Route) -> None:
    """Print the steps and stop, unless only the driver is left. That can follow, as on Windows itself."""
    if any(step.key != "driver" for step in forecast.steps):
        cautions = forecast.job.cautions if forecast.job else ()  # installing WSL cannot be undone, so they come now
        print_lines([*(f"  ! {each}" for each in cautions), *step_lines(forecast)])
        raise InputError(_("WSL2 is not ready yet. Take the steps above, then run this again."))


def _plan(options: Namespace, host: Host, target: Host, sources: Options) -> SetupFlow:
    """Scan the machine, and plan the job that the options ask for."""
    if options.repair is not None:
        return SetupFlow(repair(scan(target, options.repair)), sources)
    if options.fix_path:
        return SetupFlow(path_step(scan(target, options.python)), sources)
    if options.cudnn is not None:
        archive = _folder(target, options.cudnn or None)
        return SetupFlow(cudnn_step(scan(target, options.python)), sources).with_archive(archive)
    spec = _spec(options, host, _folder(target, options.dir))
    snapshot = scan(target, _private_python_in(target, spec.folder))
    if sources.offline:
        spec = _spec_for_offline(sources.offline, spec, snapshot)
    if spec.tensorflow is not None and not (spec.project or spec.packages):
        _print_steps_to_card(snapshot, spec)
    return SetupFlow(new_environment(snapshot, spec, is_offline=bool(sources.offline)), sources)


def _private_python_in(host: Host, folder: str | None) -> str | None:
    """The Python of a private environment in this folder. The scan would not find one that has been moved there."""
    if folder is None or not host.is_file(host.path.join(folder, MARKER)):
        return None
    python = python_in(host.os, folder)
    return python if host.is_file(python) else None


def _spec_for_offline(folder: str, spec: EnvironmentSpec, snapshot: Snapshot) -> EnvironmentSpec:
    from wizard.setup.offline import spec_for_folder  # the network's libraries are slow to import
    from wizard.setup.project_download import spec_for_project_folder

    if spec.project or spec.lock:
        return spec_for_project_folder(folder, spec)
    return spec_for_folder(folder, spec, snapshot)


def _print_steps_to_card(snapshot: Snapshot, spec: EnvironmentSpec) -> None:
    """Print the guide for a version that can use the card only by the user's own steps."""
    routes = routes_for_version(snapshot, spec).routes
    if routes and routes[0].job is None:
        print_lines([_("To use the card with TensorFlow {tensorflow}:").format(tensorflow=routes[0].target.build.name)])
        print_lines(step_lines(routes[0]))


def drive(flow: SetupFlow, options: Namespace, context: SetupContext, printer: ProgressPrinter) -> int:
    """Take a flow to its end, asking before each move. Returns the exit status."""
    if options.dry_run:
        return _dry_run(flow, context)
    flow.check(context)
    if flow.phase is Phase.NEEDS_LOOK_UP:
        if not options.yes:
            print_lines([*job_lines(flow), _(flow.look_up_notice)])
        require_consent(options.yes)
        flow = flow.look_up(context)
        printer.close()
    print_lines(job_lines(flow))
    if flow.phase is Phase.READY:
        require_consent(options.yes)
        flow = flow.carry_out(context)
        printer.close()
        flow = _with_undeclared_added(flow, options, context, printer)
        print_lines(import_lines(flow))
    if flow.ends_with_live_test:
        status = verify_result(context.target, flow.job.python)
        if flow.failed_imports:  # again, as the test has printed much since
            print_lines(import_lines(flow))
        return 1 if flow.failed_imports else status
    if flow.adds_packages:
        return 1 if flow.failed_imports else 0
    print_lines([_("Done. Close and reopen your terminals and editors.")])
    return 0


def _with_undeclared_added(
    flow: SetupFlow, options: Namespace, context: SetupContext, printer: ProgressPrinter
) -> SetupFlow:
    """Offer the packages that the new ones turn out to need. A refusal or a failure leaves the flow as it was."""
    for _round in range(_MOST_ADDITIONS):
        if not flow.undeclared_packages:
            break
        print_lines(["", *(str(each.text) for each in flow.failed_imports if each.undeclared_package)])
        try:
            route = flow.adding_undeclared(scan(context.target, flow.job.python))
            addition = SetupFlow(route, flow.options).look_up(context)
            printer.close()
            print_lines(job_lines(addition))
            if addition.phase is not Phase.READY:
                break
            require_consent(options.yes)
            flow = flow.after(addition.carry_out(context))
        except SetupError as error:
            print_lines([str(error)])
            break
        except InputError:  # the user has said no
            break
        finally:
            printer.close()
    return flow


def _dry_run(flow: SetupFlow, context: SetupContext) -> int:
    print_lines(job_lines(flow))
    if flow.phase is Phase.NEEDS_LOOK_UP:
        words = _("Without --dry-run, the exact version of every package is looked up and shown before you are asked.")
        print_lines([words])
    flow.check(context)
    return _end_dry_run()


def _end_dry_run() -> int:
    print_lines([_("This was a dry run: nothing was changed.")])
    return 0


def _spec(options: Namespace, host: Host, folder: str | None) -> EnvironmentSpec:
    given = vars(options)  # the later options are absent where another program has made them
    version = given.get("tensorflow")
    if version is not None and given.get("recipe"):
        raise InputError(_("Give --tensorflow or --recipe, not both."))
    project = _folder(host, given.get("project"))
    lock = _folder(host, given.get("lock"))
    if lock and (version is not None or given.get("recipe") or options.no_extras or options.tested_libraries):
        raise InputError(_("A lock file fixes every package, so --lock goes with no option that chooses them."))
    if project and given.get("recipe"):
        raise InputError(_("Give --project or --recipe, not both."))
    return EnvironmentSpec(
        folder,
        extras=not options.no_extras,
        tested_libraries=options.tested_libraries,
        recipe=given.get("recipe"),
        tensorflow=None if version is None else show(wanted_version(version)),
        gpu=not given.get("cpu"),
        project=project,
        lock=lock,
        packages=tuple(given.get("add") or ()),
        tf1_mode=bool(given.get("tf1_mode")),
    )


def _folder(host: Host, typed: str | None) -> str | None:
    return None if typed is None else absolute_folder(host, typed)
