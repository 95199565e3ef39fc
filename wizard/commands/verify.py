"""The `verify` command: the live test and the benchmark, in a terminal."""

import sys
from argparse import Namespace
from dataclasses import replace

from wizard.commands.output import print_json, print_lines, require_writable
from wizard.commands.shell import shell_of
from wizard.commands.target import target_of
from wizard.commands.verify_text import CheckPrinter, verification_lines
from wizard.diagnose.situation import Shell, situation_of
from wizard.host.base import Host
from wizard.i18n import _
from wizard.plan.advice import advise
from wizard.plan.remedies import Remedy, remedy
from wizard.quoting import command_line
from wizard.scan import scan
from wizard.snapshot import Snapshot
from wizard.verify import runner
from wizard.verify.results import Verification

_LOG_LINES = 4000


def run(options: Namespace, host: Host) -> int:
    if options.chart is not None:
        from wizard.ui.application import require_qt

        require_writable(options.chart)
        require_qt(needs_display=False)
    with target_of(options, host) as target:
        snapshot = scan(target, options.python)
        if snapshot.environment and not options.json:
            print_lines([_("Python: {path}").format(path=snapshot.environment.python), ""])
        log: list[str] = []
        shell = shell_of(host)
        if options.json:
            state = _advised(runner.verify(target, snapshot, on_log=log.append), snapshot, shell)
        else:
            state = _test_aloud(target, snapshot, shell)
        offer = remedy(snapshot, state.findings, state.cure)
        saved = options.save_setting and _save_setting(offer, host, target)
    if options.json:
        next_step = {"why": str(offer.why), "command": offer.command} if offer and not saved else None
        outcome = {"python": snapshot.selected, **state.to_json(), "remedy": next_step, "setting_saved": saved}
        print_json(state.findings, outcome | {"log": log[-_LOG_LINES:]})
    elif offer and saved:
        _print_undo_hint(offer, host)
    else:
        _print_remedy(offer)
    if options.chart is not None:
        _save_chart(state, options.chart)
    return 0 if state.gpu_computed else 1


def run_live_test(host: Host, snapshot: Snapshot) -> Verification:
    """Run the live test in the terminal, and after a failure say what to do next."""
    state = _test_aloud(host, snapshot, shell_of(host))
    _print_remedy(remedy(snapshot, state.findings, state.cure))
    return state


def _test_aloud(host: Host, snapshot: Snapshot, shell: Shell) -> Verification:
    """Run the live test, printing each check as it ends, and then the benchmark and the findings."""
    printer = CheckPrinter()
    state = runner.verify(host, snapshot, on_update=lambda now: print_lines(printer.news(now)))
    state = _advised(state, snapshot, shell)
    print_lines(verification_lines(state))
    return state


def _advised(state: Verification, snapshot: Snapshot, shell: Shell) -> Verification:
    """The state with the commands for its findings."""
    return replace(state, findings=tuple(advise(state.findings, situation_of(snapshot, shell))))


def _print_remedy(offer: Remedy | None) -> None:
    if offer:
        print_lines(["", str(offer.why), f"    {offer.command}"])


def _save_setting(offer: Remedy | None, local: Host, target: Host) -> bool:
    """Carry the offer out if all that it does is save a setting. Returns whether it did."""
    from wizard.setup.context import SetupContext
    from wizard.setup.flow import SetupFlow

    if not (offer and offer.route.job and offer.route.job.kind == "settings"):
        return False
    SetupFlow(offer.route).carry_out(SetupContext(local, target))
    return True


def _print_undo_hint(offer: Remedy, host: Host) -> None:
    command = command_line(host.os, "tf-gpu-wizard", "undo", "--keep-environments", "--dir", offer.route.target.prefix)
    print_lines(["", _("The setting was saved. To take it back, run:"), f"    {command}"])


def _save_chart(state: Verification, path: str) -> None:
    from wizard.ui.chart import save_chart_alone

    if state.timings:
        save_chart_alone(state, path)
    else:
        print(_("No chart was saved, because nothing could be timed."), file=sys.stderr)
