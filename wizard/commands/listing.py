"""`list`: every environment, with its TensorFlow and its verdict."""

from argparse import Namespace
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from wizard.commands.output import print_json, print_lines
from wizard.commands.shell import shell_of
from wizard.commands.target import target_of
from wizard.commands.terminal import finding_lines, table_lines
from wizard.diagnose.causes.sharing import SHARED_FILE_ALTERED
from wizard.diagnose.situation import situation_of
from wizard.host.base import Host
from wizard.i18n import _
from wizard.plan.advice import advise
from wizard.plan.sizes import size_text
from wizard.scan import scan
from wizard.setup.listing import VERDICT_WORDS, Listed, list_environments
from wizard.setup.store import StoreSummary, store_summary
from wizard.snapshot import Snapshot


def run(options: Namespace, host: Host) -> int:
    """Print the list. Its own findings are the altered files, which no other command reports; with any, it gives 1."""
    with target_of(options, host) as target:
        snapshot = scan(target)
        environments = list_environments(target, snapshot)
        store = store_summary(target)
    findings = [finding for each in environments for finding in each.findings if finding.cause is SHARED_FILE_ALTERED]
    if options.json:
        described = [_with_advice(host, snapshot, each).to_json() for each in environments]
        print_json(findings, {"environments": described, "store": asdict(store)})
    else:
        print_lines(_lines(environments, store, snapshot.distribution))
        print_lines(finding_lines(findings))
    return 1 if findings else 0


def _with_advice(host: Host, snapshot: Snapshot, listed: Listed) -> Listed:
    if not listed.findings:
        return listed
    situation = situation_of(replace(snapshot, selected=listed.python), shell_of(host))
    return replace(listed, findings=tuple(advise(listed.findings, situation)))


def _lines(environments: Sequence[Listed], store: StoreSummary, distribution: str | None) -> Iterator[str]:
    if not environments:
        yield _("No Python was found. To get one with TensorFlow, run: tf-gpu-wizard setup")
    own = [each for each in environments if each.is_wizards]
    others = [each for each in environments if not each.is_wizards]
    yield from _table(_("Made by the wizard:"), own)
    yield from _table(_("Other Pythons:") if own else _("Pythons on this PC:"), others)
    if any(each.verdict in ("error", "warning") for each in environments):
        inside = f" --distribution {distribution}" if distribution else ""
        yield _("To see what is wrong with one, run: tf-gpu-wizard check --python PATH") + inside
    if any(each.verdict == "unchecked" for each in environments):
        yield _("To check those in WSL2, run: tf-gpu-wizard list --distribution NAME")
    if store.packages:
        words = _("The shared store holds {size}. To free {freed} of it, run: tf-gpu-wizard undo --store")
        yield words.format(size=size_text(store.size), freed=size_text(store.freed))


def _table(heading: str, environments: Sequence[Listed]) -> Iterator[str]:
    if not environments:
        return
    yield heading
    yield from table_lines([("", "TensorFlow", "Python", "", ""), *map(_row, environments)])
    yield ""


def _row(listed: Listed) -> tuple[str, ...]:
    name = f"{listed.name} ({listed.distribution})" if listed.distribution else listed.name
    verdict = _(VERDICT_WORDS[listed.verdict])
    return name, listed.tensorflow or "-", listed.python_version or "-", verdict, listed.python
