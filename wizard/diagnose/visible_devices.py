"""How NVIDIA's driver reads CUDA_VISIBLE_DEVICES. tests/data/h100 holds a real driver's answers."""

import re
from collections.abc import Sequence

_NUMBER = re.compile(r"\s*[+-]?[0-9]{1,9}", re.ASCII)  # what follows the digits is ignored


def leaves_no_card(value: str, uuids: Sequence[str | None]) -> bool:
    """Whether the value surely hides all of the cards with these UUIDs. None stands for one that is not known.

    The driver stops at the first entry that names no card, and refuses the whole list if it names a card twice.
    """
    entries = value.split(",")
    if value.startswith("MIG-") or (value.startswith("GPU-") and None in uuids):
        return False
    card_of = _by_uuid if value.startswith("GPU-") else _by_number
    named: set[int] = set()
    for entry in entries:
        card = card_of(entry, uuids)
        if card is None:
            break
        if card in named:
            return True
        named.add(card)
    return not named


def _by_number(entry: str, uuids: Sequence[str | None]) -> int | None:
    number = _NUMBER.match(entry)
    return int(number[0]) if number and int(number[0]) in range(len(uuids)) else None


def _by_uuid(entry: str, uuids: Sequence[str | None]) -> int | None:
    """The card whose UUID starts like the entry."""
    start = _digits(entry)
    if not entry.startswith("GPU-") or not start:
        return None
    return next((index for index, uuid in enumerate(uuids) if uuid and _digits(uuid).startswith(start)), None)


def _digits(uuid: str) -> str:
    """The part of a UUID that is compared. Dashes, letter case and whatever follows its 32 digits do not count."""
    return uuid.removeprefix("GPU-").replace("-", "").rstrip().lower()[:32]
