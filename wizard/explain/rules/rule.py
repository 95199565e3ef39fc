"""What a log rule is, and the pieces that rules of several topics share."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wizard.diagnose import codes
from wizard.diagnose.findings import Cause, Finding
from wizard.explain.facts import Facts
from wizard.explain.frames import PROGRAM, has_several_program_frames, package_raising
from wizard.explain.matcher import Match, SearchedLog

_ONE_QUOTE = str.maketrans('"\u2018\u2019\u201c\u201d', "'''''", "`*\\")


@dataclass(frozen=True)
class RuleInput:
    """What a rule's reader works from."""

    values: dict[str, str]
    """The values that the phrase kept from one match."""
    every: list[Match]
    """All of the rule's matches in the log."""
    facts: Facts
    text: str = ""
    """The whole log, for what a phrase cannot keep."""
    span: tuple[int, int] = (0, 0)
    """Where that one match lies in the text."""

    def text_before(self, reach: int) -> str:
        start, _end = self.span
        return self.text[max(0, start - reach) : start]

    def text_around(self, reach: int) -> str:
        start, end = self.span
        return self.text[max(0, start - reach) : end + reach]

    def word_after(self, label: str) -> str:
        """The word that follows a label in the match. A kept value would run on into the next line."""
        start, end = self.span
        found = re.search(rf"{label}\W*(\w+)", self.text[start:end])
        return found[1] if found else ""

    @property
    def unspaced(self) -> str:
        """The match in lower case and without spacing, so that it reads the same however it was wrapped."""
        return "".join(self.text_around(0).lower().split())

    @property
    def failing_package(self) -> str | None:
        """The package in which the error of this match was raised, as frames.py gives it."""
        start, _end = self.span
        return package_raising(self.text, start)

    @property
    def is_in_package(self) -> bool:
        """Whether the error was raised in an installed package, whose code is not the user's to edit."""
        return self.failing_package not in (None, PROGRAM)

    @property
    def has_several_program_frames(self) -> bool:
        """Whether the traceback of this match runs through more than one place in the program."""
        start, _end = self.span
        return has_several_program_frames(self.text, start)

    def as_written(self, value: str) -> str:
        """A part of the match, in the letter case that it has in the log."""
        written = "".join(self.text_around(0).split()).translate(_ONE_QUOTE)
        start = written.lower().find(value)
        return written[start : start + len(value)] if start >= 0 else value

    def quoted(self, key: str) -> str:
        """A kept value that the message puts in quotes, in the letter case that it has in the log."""
        return self.as_written(f"'{self.values[key]}'").strip("'")


Reader = Callable[[RuleInput], Finding | None]
"""Makes a finding from a message's values and the log's facts, or gives None if they show no fault."""


class LogRule:
    """The messages that show one cause, and how they weigh against the rest of a log.

    `shows` is the cause, a finished finding or a Reader. The phrases are in the notation of notation.py.
    """

    def __init__(
        self,
        shows: Cause | Finding | Reader,
        *phrases: str,
        fatal: bool = True,
        guess: bool = False,
        follows: Iterable[str] = (),
        needs: tuple[str, ...] = (),
        unless: tuple[str, ...] = (),
        until_gpu_works: bool = False,
        from_program: bool = False,
        follows_guesses: Iterable[str] = (),
        disproves: Iterable[str] = (),
        not_within: tuple[str, ...] = (),
        survivable: bool = False,
        provokes_errors: bool = False,
        finder: Callable[[SearchedLog], list[Match]] | None = None,
        may_stop: bool = False,
        may_pass: bool = False,
    ) -> None:
        self._shows = shows
        self.phrases = phrases
        self.finder = finder
        """Finds further matches, of a kind that no phrase can describe."""

        # When a match counts.
        self.needs = needs
        """One of these phrases must be in the log too."""
        self.unless = unless
        """None of these phrases may be in the log."""
        self.not_within = not_within
        """A match that overlaps one of these phrases is a part of that message, and does not count."""
        self.until_gpu_works = until_gpu_works
        """A card that is in use further down disproves it."""

        # What it means.
        self.fatal = fatal
        """It stops the program. Other messages are printed in passing, and the program goes on."""
        self.may_stop = may_stop
        """It is a warning, unless the program crashes further down and nothing else says why."""
        self.may_pass = may_pass
        """An import can print it and go on. It is only a warning if the program then fails outside any import."""
        self.survivable = survivable
        """If training goes on further down, it is only a warning, and explains nothing else."""
        self.guess = guess
        """The message has several causes, and this is only the usual one."""
        self.from_program = from_program
        """It is about what the user's own code asks for, so it cannot explain a failed live test."""
        self.provokes_errors = provokes_errors
        """Programs meet this fault with an ordinary Python error, which must then not be called their own."""

        # How it relates to other findings.
        self.follows = codes.known(follows)
        """The codes that, when the log shows one, make this message its consequence."""
        self.follows_guesses = codes.known(follows_guesses)
        """Those of them for which a guess is enough, because this message says even less."""
        self.disproves = codes.known(disproves)
        """The codes that the log only seems to show when it holds this message. Their hits are dropped."""

    @property
    def all_phrases(self) -> tuple[str, ...]:
        """Every phrase that the log must be searched for on this rule's behalf."""
        return (*self.phrases, *self.needs, *self.unless, *self.not_within)

    def read(self, seen: RuleInput) -> Finding | None:
        """The finding that a match shows, if any."""
        if isinstance(self._shows, Finding):
            return self._shows
        if isinstance(self._shows, Cause):
            return self._shows()
        return self._shows(seen)


def importing(file: str) -> tuple[str, ...]:
    """Phrases for a traceback's frame in which this file is being imported, as Python and as Jupyter print it."""
    return file + "', line {number}, in <module>", file + "{frame}"


def failed_import_from(package: str) -> tuple[str, ...]:
    """Phrases for a name that could not be imported from a package.

    Before 3.7, Python does not say where it looked for the name. The line of source above the error does.
    """
    statement = f"from {package}{{module}} import {{name}}"
    return f"{statement} ImportError: cannot import name", f"{statement},…ImportError: cannot import name"


IMPORTING_ANY_PACKAGE = importing("__init__.py")
IMPORTING_EITHER = importing("packages{/|}{tensorflow|keras}{/|}__init__.py")
"""What is missed while TensorFlow or Keras imports itself is the installation's fault, not the program's."""
IMPORTING_IN_NOTEBOOK = "---> {number} import tensorflow{ as tf|.compat}"
"""Jupyter's arrow, at the line that failed."""
OTHER_FRAMEWORKS = ("packages{/|}{torch|sklearn|xgboost|lightgbm}{/|}",)
"""They too have a Sequential, an Adam or a fit()."""
PYTHON_SUGGESTS = "'. Did you mean: '"
"""From 3.10 on, Python adds this where the module has a name much like the missing one."""
DRIVER_CODES = codes.in_group("driver")
LIBRARY_CODES = codes.in_group("library")
CARD_CODES = codes.in_group("card")
ANY_GPU_FAULT = codes.in_group("driver", "library", "card", "computing")
"""All that can be behind a message that only says that CUDA, cuDNN or cuBLAS failed."""
