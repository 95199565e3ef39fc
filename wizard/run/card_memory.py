"""A program's lack of memory on the card, told with what the watcher and the scan know of that card."""

from wizard.diagnose.cards import main_card
from wizard.diagnose.causes import ambiguous, hardware
from wizard.diagnose.findings import Cause, Finding
from wizard.diagnose.memory import memory_snippets
from wizard.i18n import N_
from wizard.run.reports import Usage
from wizard.snapshot import Snapshot
from wizard.versions import parse

_SHARE_WORTH_RAISING = 0.75
"""Of the free memory. Above this, raising a limit gains little, since CUDA and cuDNN need the rest."""

OWN_LIMIT = Cause(
    "gpu-memory",
    "error",
    N_("The program limits TensorFlow to {limit} MB of the card's {total} MB, and has used that up."),
    N_("Remove the lines that set memory_limit from its code, or raise that number to {room}."),
    ambiguous.BATCH_TOO_LARGE.fixes[0],
)


def with_card_known(finding: Finding, usage: Usage, snapshot: Snapshot) -> Finding:
    """Give a finding about the card's memory with this card's figures. Any other stays as it is."""
    card = main_card(snapshot)
    tensorflow = snapshot.environment.tensorflow if snapshot.environment else None
    if not (finding.has_code("gpu-memory") and tensorflow and card and card.memory_total):
        return finding
    room = int((card.memory_free or 0) * _SHARE_WORTH_RAISING) >> 20
    libraries_lack_room = finding.cure == hardware.MEMORY_NEEDS_GROWTH.cure
    if usage.memory_limit and usage.memory_limit < room and not libraries_lack_room:
        return OWN_LIMIT(*finding.evidence, limit=usage.memory_limit, total=card.memory_total >> 20, room=room)
    growth, share, one_card = memory_snippets(parse(tensorflow.version), card.memory_total)
    useful = (growth, share, one_card) if len(snapshot.cards) > 1 else (growth, share)
    shown = {each.caption for each in finding.snippets}
    return finding.with_snippets(*(each for each in useful if each.caption in shown))
