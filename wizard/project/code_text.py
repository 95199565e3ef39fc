"""Finds its way in Python source without parsing it."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import islice

from wizard.project.model import Place

_COMMENT_OR_STRING = re.compile(
    r"(#[^\n]*"
    r'|"""[^"\\]*(?:(?:\\.|"(?!""))[^"\\]*)*(?:"""|\Z)'
    r"|'''[^'\\]*(?:(?:\\.|'(?!''))[^'\\]*)*(?:'''|\Z)"
    r'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
    r"|'[^'\\\n]*(?:\\.[^'\\\n]*)*')",
    re.DOTALL,
)
SOME_ARGUMENTS = r"(?:[^()]|\([^()]{0,200}\)){0,400}?"
"""Those before the one that matters. They may hold one level of brackets."""
_GUARD = re.compile(r"try\b|except\b|(el)?if\b.*(?i:version|hasattr|tf_?[12]|keras_?[23]|TYPE_CHECKING)")
"""The first line of a block whose code is meant to run on some versions only."""
_GUARD_REACH = 40
"""How many lines above a use its guard is looked for."""
_OF_MISSING_NAME = re.compile(r"(Import|ModuleNotFound|Attribute|Type|Name|Value)Error")
_SILENT_CATCH_ALL = re.compile(r"except *(Exception|BaseException)? *:")
_MOST_LINES_TRIED = 8
"""A longer block that catches everything guards against bad data, and not against another version."""
_LONGEST_TRY = 5000
"""In characters."""
_MOST_MATCHES = 20
"""Each takes a search of the file for its strings and comments."""


@lru_cache(maxsize=1)  # TensorFlow's names and other packages' are looked for in one file after the other
def without_comments_and_strings(source: str) -> str:
    """Remove all but their line breaks, so that the lines keep their numbers."""
    parts = _COMMENT_OR_STRING.split(source)
    parts[1::2] = ["\n" * part.count("\n") if "\n" in part else "" for part in parts[1::2]]
    return "".join(parts)


def position_in_cleaned(source: str, position: int) -> int | None:
    """Give where a character is once the source is cleaned and has a line break in front. None where it is removed."""
    shift = 1
    for removed in _COMMENT_OR_STRING.finditer(source):
        if removed.start() > position:
            break
        if removed.end() > position:
            return None
        shift -= len(removed[0]) - removed[0].count("\n")
    return position + shift


def matches_in_code(pattern: re.Pattern[str], source: str) -> Iterator[re.Match[str]]:
    """Give those of a pattern's first matches that do not start in a comment or a string."""
    matches = islice(pattern.finditer(source), _MOST_MATCHES)
    return (each for each in matches if position_in_cleaned(source, each.start()))


def first_place(pattern: re.Pattern[str], source: str, place_of_line: Callable[[int], Place]) -> Place | None:
    """Give the line of the first such match."""
    found = next(matches_in_code(pattern, source), None)
    return place_of_line(source.count("\n", 0, found.start()) + 1) if found else None


@cache
def attribute_pattern(alias: str, attribute: str = r"[\w.]+") -> re.Pattern[str]:
    """Match what follows a variable and a dot, such as "keras.layers" after "tf.". `attribute` is a pattern."""
    # The look-behind comes second, since a pattern that starts with plain text is found many times faster.
    start = re.escape(f"{alias}.")
    return re.compile(rf"{start}(?<![\w.]{start})({attribute})")


def argument_pattern(callers: str, name: str, value: str = "") -> re.Pattern[str]:
    """Match a call up to a keyword argument. `callers` is a pattern, and so is `value`, where not any will do."""
    return re.compile(rf"(?:{callers})\({SOME_ARGUMENTS}\b{name} ?={value or '(?!=)'}")


def is_guarded(text: str, position: int) -> bool:
    """Whether the code at a position has a fallback, or is in a branch that depends on a version."""
    start = text.rfind("\n", 0, position) + 1
    line = text[start:position]
    depth = len(line) - len(line.lstrip())
    if _GUARD.match(line.lstrip()) or "hasattr" in line:
        return True
    is_import = text.startswith(("import ", "from "), start + depth)
    for _count in range(_GUARD_REACH):
        if depth == 0 or start <= 1:
            return False
        end = start - 1
        start = text.rfind("\n", 0, end) + 1
        statement = text[start:end].lstrip()
        indent = end - start - len(statement)
        if statement and indent < depth:
            only_reports = statement.startswith("try") and not is_import and not _has_fallback(text, end, indent)
            if _GUARD.match(statement) and not only_reports:
                return True
            # An else branch depends on the condition above it, at the same depth.
            depth = indent + 1 if statement.startswith(("else", "elif")) else indent
    return False


def _has_fallback(text: str, body_start: int, indent: int) -> bool:
    """Whether a try block expects a name to be missing. Many only report any error, and cannot go on without it."""
    handler = _handler_pattern(indent).search(text, body_start, body_start + _LONGEST_TRY)
    if handler is None:
        return False
    if _OF_MISSING_NAME.search(handler[1]):
        return True
    is_short = len(list(filter(str.strip, text[body_start : handler.start()].splitlines()))) <= _MOST_LINES_TRIED
    return is_short and bool(_SILENT_CATCH_ALL.match(handler[1]))


@cache
def _handler_pattern(indent: int) -> re.Pattern[str]:
    return re.compile(rf"\n[ \t]{{{indent}}}((?:except|finally)\b.*)")
