"""Finds the places of many phrases in a log, in one pass. notation.py describes the phrases."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import accumulate, islice

from ahocorasick_rs import BytesAhoCorasick

from wizard.explain.notation import Phrase, parse_phrase, squeeze

MOST_MATCHES = 60
"""How many matches of one phrase are kept. Further repeats say nothing new."""
_PIECE = 1024
"""The log is squeezed in pieces of this many characters, so that a match can be traced back to the text."""
_BLOCK = 1 << 18
"""It is searched in blocks of this many bytes, which bounds the memory that the anchors' places take."""
_BLOCK_OVERLAP = 1024
_CROWDED = 256
"""With more anchors than this in a block, one search of all of it is quicker than one near each."""
_CROWDED_FOR_SLOW_PATTERN = 4096
"""The same for a pattern that starts with a choice or a value, and so is tried at every byte."""
_IGNORED_ERROR = re.compile(
    rb"(exceptionignored(?:in|on|while))"
    rb"(?:(?!exceptionignored|error:|warning:|traceback\().){0,300}?traceback\("
    rb"(?:(?!traceback\().){0,4000}?(?:error:|exception:|keyboardinterrupt)"
)
"""An error that Python printed and went past, up to its class. Clean-up code raises these after the real one."""
_ASCII_LENGTHS = bytes(len(squeeze(chr(code))) for code in range(256))


@dataclass(frozen=True, slots=True)
class Match:
    """One place of a phrase. Its start and end count squeezed bytes."""

    start: int
    end: int
    values: dict[str, str]

    def overlaps(self, other: "Match") -> bool:
        return self.start < other.end and other.start < self.end


class SearchedLog:
    """A log, with the places of every phrase that may be asked about. Errors that Python ignored are not searched."""

    def __init__(self, text: str, phrases: Iterable[str]) -> None:
        self.text = text
        pieces = [squeeze(text[start : start + _PIECE]) for start in range(0, len(text), _PIECE)]
        self.squeezed = _IGNORED_ERROR.sub(_blanked, b"".join(pieces))
        self._piece_starts = [0, *accumulate(map(len, pieces))]
        self._character_ends: dict[int, list[int]] = {}
        """For each piece that was traced back, how many squeezed bytes it has up to the end of each character."""
        self._matches: dict[str, list[Match]] = {phrase: [] for phrase in phrases}
        for start in range(0, len(self.squeezed), _BLOCK):
            self._search_block(start)

    def find(self, phrases: Iterable[str]) -> list[Match]:
        """The matches of these phrases, in the log's order."""
        matches = (match for phrase in phrases for match in self._matches[phrase])
        return sorted(matches, key=lambda match: match.start)

    def last_start(self, phrases: Iterable[str]) -> int:
        """Where the last match of these phrases starts, even beyond those that are kept; -1 if there is none."""
        last = -1
        for phrase in phrases:
            matches = self._matches[phrase]
            if matches:
                last = max(last, matches[-1].start)
            if len(matches) == MOST_MATCHES:
                last = self._last_start_after(parse_phrase(phrase), last)
        return last

    def _last_start_after(self, phrase: Phrase, position: int) -> int:
        """Where a phrase last starts, searching block by block from the end; the position if none starts after it."""
        for start in reversed(range(position, len(self.squeezed), _BLOCK)):
            matches = phrase.pattern.finditer(self.squeezed, start, start + _BLOCK + _BLOCK_OVERLAP)
            if starts := [found.start() for found in matches]:
                return starts[-1]
        return position

    def first_after(self, phrases: Iterable[str], position: int) -> Match | None:
        """The first match of these phrases that starts after a position, even beyond those that are kept."""
        firsts = []
        for phrase in phrases:
            matches = self._matches[phrase]
            if later := [match for match in matches if match.start > position]:
                firsts.append(later[0])
            elif len(matches) == MOST_MATCHES:
                found = parse_phrase(phrase).pattern.search(self.squeezed, position + 1)
                firsts += [Match(found.start(), found.end(), {})] if found else []
        return min(firsts, key=lambda match: match.start, default=None)

    def span(self, match: Match) -> tuple[int, int]:
        """The start and end of a match in the log's own text."""
        return self._text_position(match.start), self._text_position(match.end - 1) + 1

    def _search_block(self, start: int) -> None:
        block = self.squeezed[start : start + _BLOCK + _BLOCK_OVERLAP]
        wanted = tuple(phrase for phrase, matches in self._matches.items() if len(matches) < MOST_MATCHES)
        for phrase, places in _anchor_finder(wanted).places(block).items():
            matches = self._matches[phrase]
            room = MOST_MATCHES - len(matches)
            for found in islice(_matches_in(block, parse_phrase(phrase), places), room):
                if found.start < _BLOCK:  # a later one is the next block's
                    matches.append(Match(start + found.start, start + found.end, found.values))

    def _text_position(self, position: int) -> int:
        index = bisect_right(self._piece_starts, position) - 1
        if index not in self._character_ends:
            piece = self.text[index * _PIECE : (index + 1) * _PIECE]
            self._character_ends[index] = list(accumulate(_squeezed_lengths(piece)))
        return index * _PIECE + bisect_right(self._character_ends[index], position - self._piece_starts[index])


def _blanked(error: re.Match[bytes]) -> bytes:
    """Keep only the opening words, and the length, on which every later match's place depends."""
    return error[1].ljust(len(error[0]))


class _AnchorFinder:
    """Finds the anchors of all the phrases at once, so that a phrase's pattern is tried only where it may match."""

    def __init__(self, phrases: Iterable[str]) -> None:
        phrases_by_anchor = defaultdict(list)
        for phrase in phrases:
            for anchor in parse_phrase(phrase).anchors:
                phrases_by_anchor[anchor].append(phrase)
        self._automaton = BytesAhoCorasick(phrases_by_anchor)
        self._phrases_by_index = list(phrases_by_anchor.values())

    def places(self, block: bytes) -> dict[str, list[int]]:
        """For each phrase that has an anchor in the block, where its anchors start."""
        places_by_index = defaultdict(list)
        for index, start, _end in self._automaton.find_matches_as_indexes(block, overlapping=True):
            places_by_index[index].append(start)
        places_by_phrase: dict[str, list[int]] = defaultdict(list)
        for index, places in places_by_index.items():
            for phrase in self._phrases_by_index[index]:
                places_by_phrase[phrase] += places
        return places_by_phrase


_anchor_finder = lru_cache(maxsize=8)(_AnchorFinder)


def _matches_in(block: bytes, phrase: Phrase, places: list[int]) -> Iterator[Match]:
    """The phrase's matches in the block, in order, given the places of its anchors."""
    if phrase.is_literal:
        return (Match(place, place + phrase.reach_after, {}) for place in places)
    return (
        Match(found.start(), found.end(), {name: value.decode() for name, value in found.groupdict().items()})
        for found in _matches_near(phrase, block, places)
    )


def _matches_near(phrase: Phrase, block: bytes, places: list[int]) -> Iterator[re.Match[bytes]]:
    if len(places) > (_CROWDED if phrase.starts_with_literal else _CROWDED_FOR_SLOW_PATTERN):
        yield from phrase.pattern.finditer(block)
        return
    searched_to = 0
    for place in sorted(places):
        if place < searched_to:
            continue
        if phrase.reach_before:
            earliest = max(searched_to, place - phrase.reach_before)
            found = phrase.pattern.search(block, earliest, place + phrase.reach_after)
        else:
            found = phrase.pattern.match(block, place)
        if found and found.start() <= place:
            yield found
            searched_to = found.end()


def _squeezed_lengths(piece: str) -> Iterable[int]:
    """How many squeezed bytes each character of the text gives."""
    return piece.encode().translate(_ASCII_LENGTHS) if piece.isascii() else map(_squeezed_length, piece)


@cache
def _squeezed_length(character: str) -> int:
    return len(squeeze(character))
