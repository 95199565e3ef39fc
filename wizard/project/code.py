"""Reads Python code for its imports, and for the names that only some TensorFlow releases have.

Only the import statements go through `ast`. Parsing whole files would take seconds for a large project, and would
fail on Python 2, on notebooks' magics and on code with a mistake in it.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from wizard.catalog.names import CORE_PACKAGE, releases_with
from wizard.project.card_choice import CardChoice
from wizard.project.code_text import attribute_pattern, is_guarded, position_in_cleaned, without_comments_and_strings
from wizard.project.keras_edits import old_history_key_in, other_backend_in
from wizard.project.keras_idioms import idioms_in_code, idioms_with_strings, may_have_idioms
from wizard.project.kinds import is_side_file
from wizard.project.language_data import used_in
from wizard.project.model import Evidence, Import, LanguageData, Place
from wizard.project.package_uses import Imported, PackageUses
from wizard.project.releases import all_releases, releases_in, specifier_for
from wizard.project.tf1_gaps import gaps_in
from wizard.project.windows_ties import webcam_in
from wizard.versions import Version

Releases = frozenset[Version]

_IMPORT = re.compile(r"\n[ \t]*((?:from|import)[ \t](?:[^\n(\\]+|\\\n|\([\w\s,]*\))*)")
_DEFINITION = re.compile(r"\n *(def|class) ")
_SHARED_NAMESPACES = {"google.cloud.": 3, "google.": 2}
"""Many packages lie under these, so it takes that many parts of a name to tell which is meant."""
_ROOTS = ("tensorflow", "keras", CORE_PACKAGE)


@dataclass
class _Use:
    """The first use of the names that the same releases have, and how widely they are used."""

    name: str
    place: Place
    files: int = 0
    files_at_top: int = 0


@dataclass
class Code:
    """What all of a project's code imports and uses."""

    imports: dict[tuple[str, str], Import] = field(default_factory=dict)
    """By module and file."""
    parts: dict[str, set[str]] = field(default_factory=dict)
    """What is imported from each module, such as "layers" from keras."""
    names: dict[str, None] = field(default_factory=dict)
    """The dotted names that it cannot do without, in the order in which they were read."""
    uses: dict[Releases, _Use] = field(default_factory=dict)
    package_uses: PackageUses = field(default_factory=PackageUses)
    changes_search_path: bool = False
    language_data: list[LanguageData] = field(default_factory=list)
    tf1_mode_gaps: dict[str, Import] = field(default_factory=dict)
    card_choice: CardChoice = field(default_factory=CardChoice)
    webcam: Place | None = None
    other_backend: Place | None = None
    old_history_key: Place | None = None

    def read(self, source: str, place_of_line: Callable[[int], Place]) -> None:
        """Add one file's code."""
        text = "\n" + without_comments_and_strings(_up_to_last_import(source))

        def place_at(position: int) -> Place:
            return place_of_line(text.count("\n", 0, position))

        aliases: dict[str, set[str]] = {}
        used: list[tuple[str, int]] = []
        imported: list[Imported] = []
        for statement in _IMPORT.finditer(text):
            position = statement.start(1)
            place = place_at(position)
            is_optional = text[position - 1] != "\n" and is_guarded(text, position)
            for name, alias, target in _imported(statement[1]):
                self._add_import(name, place, is_optional)
                if not is_optional:
                    imported.append(Imported(name, alias, target, place))
                if name.partition(".")[0] in _ROOTS:
                    aliases.setdefault(alias, set()).add(target)
                    used.append((name, position))
        uses = list(_limited(used))
        # Cleaning the rest takes most of the time, and is needed only where it may hold a telling name.
        if aliases and (any(_attributes(source, aliases)) or may_have_idioms(source)):
            text = "\n" + without_comments_and_strings(source)
            uses += [*_attributes(text, aliases), *_idioms(text, source)]
        self._add_uses(text, uses, place_at)
        self.package_uses.read(source, imported, place_of_line)
        if not is_side_file(place_of_line(1).file):
            self.names |= {each.name: None for each in imported if "." in each.name}
            self.language_data += used_in(source, imported, place_of_line)
            self.card_choice.read(source, place_of_line)
            self.webcam = self.webcam or webcam_in(source, place_of_line)
            self.other_backend = self.other_backend or other_backend_in(source, place_of_line)
            self.old_history_key = self.old_history_key or old_history_key_in(source, place_of_line)
            for name, line in gaps_in(source):
                self.tf1_mode_gaps.setdefault(name, Import(name, place_of_line(line)))
        self.changes_search_path |= "sys.path" in source

    def evidence(self) -> list[Evidence]:
        """List what the names say. Those that agree with most of the code come first, the narrowest first."""
        votes: Counter[Version] = Counter()
        votes_at_top: Counter[Version] = Counter()
        for releases, use in self.uses.items():
            votes.update(dict.fromkeys(releases, use.files))
            votes_at_top.update(dict.fromkeys(releases, use.files_at_top))
        # People run the files at the top, and a folder may hold an earlier version of them.
        favourite = max(all_releases(), key=lambda release: (votes_at_top[release], votes[release], release))
        ranked = sorted(self.uses, key=lambda releases: (favourite not in releases, len(releases)))
        evidence = []
        for releases in ranked:
            use = self.uses[releases]
            evidence.append(
                Evidence("tensorflow", "code", specifier_for(releases), use.name, use.place, files=use.files)
            )
        return evidence

    def _add_import(self, name: str, place: Place, optional: bool) -> None:
        parts = name.split(".")
        depth = next((depth for start, depth in _SHARED_NAMESPACES.items() if name.startswith(start)), 1)
        module = ".".join(parts[:depth])
        self.parts.setdefault(module, set()).update(parts[1:2])
        known = self.imports.get((module, place.file))
        if known is None or (known.optional and not optional):
            self.imports[module, place.file] = Import(module, place, optional=optional)

    def _add_uses(self, text: str, uses: list[tuple[str, Releases, int]], place_at: Callable[[int], Place]) -> None:
        counted = set()
        for name, releases, position in sorted(uses, key=lambda use: use[2]):
            if releases in counted or is_guarded(text, position):
                continue
            counted.add(releases)
            if releases not in self.uses:
                self.uses[releases] = _Use(name, place_at(position))
            self.uses[releases].files += 1
            self.uses[releases].files_at_top += "/" not in place_at(0).file


def _up_to_last_import(source: str) -> str:
    """Cut the source at the first definition after its last import."""
    definition = _DEFINITION.search(source, max(source.rfind("import"), 0))
    return source[: definition.start()] if definition else source


@lru_cache(maxsize=10_000)
def _imported(statement: str) -> tuple[tuple[str, str, str], ...]:
    """List what a statement imports: each full name, the variable that it sets, and what that variable stands for."""
    try:
        nodes = ast.parse(statement).body
    except (SyntaxError, ValueError):
        return ()
    found = []
    for node in nodes:
        if isinstance(node, ast.Import):
            for each in node.names:
                root = each.name.partition(".")[0]
                found.append((each.name, each.asname or root, each.name if each.asname else root))
        elif isinstance(node, ast.ImportFrom) and not node.level:
            for each in node.names:
                name = f"{node.module}.{each.name}"
                found.append((name, each.asname or each.name, name))
    return tuple(found)


def _limited(names: Iterable[tuple[str, int]]) -> Iterator[tuple[str, Releases, int]]:
    """Keep the names that some release lacks."""
    for name, position in names:
        found = releases_with(name)
        if found and len(found[1]) < len(all_releases()):
            yield found[0], found[1], position


def _attributes(text: str, aliases: dict[str, set[str]]) -> Iterator[tuple[str, Releases, int]]:
    """Find the limited names that are reached through a variable, as in tf.contrib."""
    for alias, targets in aliases.items():
        # A variable that is set twice, as in `tf = tf.compat.v1`, may stand for either.
        if len(targets) > 1 or f"{alias}." not in text or f"\n{alias} = " in text:
            continue
        target = next(iter(targets))
        pattern = attribute_pattern(alias)
        telling = {attribute for attribute in set(pattern.findall(text)) if releases_with(f"{target}.{attribute}")}
        if telling:
            matches = (match for match in pattern.finditer(text) if match[1] in telling)
            yield from _limited((f"{target}.{match[1]}", match.start()) for match in matches)


def _idioms(text: str, source: str) -> Iterator[tuple[str, Releases, int]]:
    """Find Keras's idioms, with their positions in `text`, which is the source without its comments and strings."""
    for words, specifier, position in idioms_in_code(text):
        yield words, releases_in(specifier), position
    for words, specifier, position in idioms_with_strings(source):
        if found := position_in_cleaned(source, position):
            yield words, releases_in(specifier), found
