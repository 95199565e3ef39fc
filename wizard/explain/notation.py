"""The notation of phrases, which describe a message however it was wrapped, flattened or quoted.

Log and phrase are both squeezed: put in lower case, with all spacing and decoration taken out. A phrase is literal
text, apart from these:

    …           up to 160 characters of anything; …… is twice that, and so on
    {a|b}       either text; one may be empty
    {!a|b}      followed by neither
    {version}   a value to keep, of a kind in _VALUES
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import product
from math import prod
from typing import NamedTuple

_DOTTED_NUMBERS = r"\d{1,6}(?:\.\d{1,6}){0,3}"
_VALUES = {
    "version": _DOTTED_NUMBERS,
    # A second version in the same phrase.
    "other": _DOTTED_NUMBERS,
    # Such as 8.6. It stops early, because the next line's date may follow with nothing between.
    "pair": r"\d{1,2}\.\d",
    # A TensorFlow release, such as the 2.10 of 2.10.1.
    "release": r"[12]\.\d{1,2}(?=\.\d)|[12]\.\d{1,2}(?!\d)",
    "number": r"\d{1,15}",
    # A second number in the same phrase.
    "total": r"\d{1,15}",
    "name": r"[a-z_][a-z0-9_.]{0,80}",
    # The rest of a dotted name, which may be empty.
    "module": r"[a-z0-9_.]{0,80}",
    # What Jupyter and pytest print after a frame's file. A warning has a second colon, and then its kind.
    "frame": r"(?::\d{1,6}:)?in<module|:\d{1,15}(?![\d:])",
    # Its version ends before the date that starts the next line.
    "library": r"(?:lib|nv|cu|zlib|msvc|vcr)[a-z0-9_-]{1,40}?"
    r"(?:\.dll|\.so(?:\.\d{1,3}?(?=20\d\d-\d\d-|\D|$)){0,3}|[.\d]{0,8}\.dylib)",
}
_LONGEST_VALUE = 81
_LONGEST_GAP = 160
_RARE_ENOUGH = 60
"""An anchor of this many bytes gains nothing from more."""
_ANYTHING = (b"",)
_TOKEN = re.compile(r"(…+|\{[^{}]*\})")

_LOWER_CASE_AND_ONE_QUOTE = bytes.maketrans(b'ABCDEFGHIJKLMNOPQRSTUVWXYZ"', b"abcdefghijklmnopqrstuvwxyz'")
_DECORATION = bytes(range(33)) + b">*`\\|#"
# Unicode's spaces and box drawing: U+2000–200F, 2028, 2029, 202F and 2500–259F. They are matched as UTF-8, where
# their common first byte lets the search skip ahead.
_WIDE = rb"\xe2(?:\x80[\x80-\x8f\xa8\xa9\xaf]|[\x94\x95][\x80-\xbf]|\x96[\x80-\x9f])"
_WIDE_DECORATION = re.compile(b"%s(?:%s){0,200}" % (_WIDE, _WIDE))
_CURLY_QUOTE = re.compile(rb"\xe2\x80[\x98\x99\x9c\x9d]")


def any_of(*texts: str) -> str:
    """The token that matches any one of these texts."""
    return "{" + "|".join(texts) + "}"


def squeeze(text: str) -> bytes:
    """The text as UTF-8 in lower case, without spacing, box drawing or Markdown's marks, and with one kind of quote."""
    data = text.replace("\xa0", "").replace("\u3000", "").encode(errors="replace")
    if b"\xe2" in data:
        data = _WIDE_DECORATION.sub(b"", data)
        data = _CURLY_QUOTE.sub(b"'", data)
    return data.translate(_LOWER_CASE_AND_ONE_QUOTE, _DECORATION)


class _Part(NamedTuple):
    """A stretch of literal text in a phrase, or one of the notation's tokens."""

    regex: bytes
    longest: int
    """The most bytes that it reads."""
    literals: tuple[bytes, ...] = _ANYTHING
    """Whatever it matches is one of these."""


class Phrase:
    """A phrase made ready for searching squeezed text."""

    def __init__(self, phrase: str) -> None:
        self._parts = [_parse_part(text) for text in _TOKEN.split(phrase) if text]
        position, end = max(_literal_runs(self._parts), key=lambda run: _rarity(self._parts[run[0] : run[1]]))
        choices = product(*(part.literals for part in self._parts[position:end]))
        self.anchors = tuple(dict.fromkeys(map(b"".join, choices)))
        """Every match holds one of these texts."""
        self.is_literal = not _TOKEN.search(phrase)
        """It is its one anchor, and needs no pattern."""
        self.starts_with_literal = not _TOKEN.match(phrase)
        """A search for its pattern skips ahead quickly."""
        self.reach_before = sum(part.longest for part in self._parts[:position])
        """The most bytes that a match has before its anchor."""
        self.reach_after = sum(part.longest for part in self._parts[position:])
        """The most bytes that are read from the anchor's start on."""

    @cached_property
    def pattern(self) -> re.Pattern[bytes]:
        """The whole phrase as a regular expression. Most are never needed, so each is compiled on first use."""
        return re.compile(b"".join(part.regex for part in self._parts))


@cache
def parse_phrase(phrase: str) -> Phrase:
    return Phrase(phrase)


def _literal_runs(parts: list[_Part]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of parts that can be spelt out in full."""
    for start in range(len(parts)):
        for end in range(start + 1, len(parts) + 1):
            if parts[end - 1].literals == _ANYTHING:
                break
            yield start, end


def _rarity(run: list[_Part]) -> tuple[int, int]:
    """How good an anchor a run makes: long texts are rare, and each further spelling costs time to prepare."""
    shortest = sum(min(map(len, part.literals)) for part in run)
    return min(shortest, _RARE_ENOUGH) - prod(len(part.literals) for part in run), shortest


@cache
def _parse_part(text: str) -> _Part:
    if text.startswith("…"):
        longest = _LONGEST_GAP * len(text)  # as one gap: several in a row would try every way of sharing the text out
        return _Part(b".{0,%d}?" % longest, longest)
    if not text.startswith("{"):
        literal = squeeze(text)
        return _Part(re.escape(literal), len(literal), (literal,))
    inside = text[1:-1]
    if not inside.startswith("!") and "|" not in inside:
        return _Part(f"(?P<{inside}>{_VALUES[inside]})".encode(), _LONGEST_VALUE)
    choices = tuple(squeeze(choice) for choice in inside.removeprefix("!").split("|"))
    either = b"|".join(map(re.escape, choices))
    longest = max(map(len, choices))
    if inside.startswith("!"):
        return _Part(b"(?!%s)" % either, longest)
    return _Part(b"(?:%s)" % either, longest, choices)
