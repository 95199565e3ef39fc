"""Reads the install commands in notebooks, shell scripts, Dockerfiles and READMEs."""

import re
import shlex
from collections.abc import Iterator, Sequence

from wizard.project import conda, requirements
from wizard.project.model import Place, Source
from wizard.project.notes import Include, Notes
from wizard.project.prose import read_listed_versions, read_readme

_INSTALL = re.compile(r"\b(pip[0-9.]*|conda|mamba|micromamba)(?:\s+-[\w-]+)*\s+(?:install|create)\s+([^`]*)")
_COMMAND_END = re.compile(r"&&?|\|\|?|;|[12]?>>?(?!=)(?![0-9]).*")
_OTHER_OPTIONS_WITH_VALUE = (
    "-t", "--target", "--prefix", "--root", "--trusted-host", "--no-binary", "--only-binary", "--upgrade-strategy",
    "--progress-bar", "--timeout", "--default-timeout", "--proxy", "--cache-dir", "--python", "--use-feature",
    "--use-deprecated", "--root-user-action", "--retries", "-n", "--name", "-p",
)  # fmt: skip
_GITHUB_LINK = re.compile(r"https://github\.com/[\w-]+/[\w.-]*\w", re.ASCII)
_CLONE_INTO = re.compile(rf"git clone .{{0,60}}?({_GITHUB_LINK.pattern}) +(\w+)\s*$", re.ASCII)
_MOVE = re.compile(r"\bmv +([\w.-]+)/? +(\w+)\s*$", re.ASCII)
_IMAGE = re.compile(r"\s*FROM\s+(?:--\S+\s+)*(?:\S+/)?(tensorflow/tensorflow|python):([0-9]+\.[0-9.]*[0-9])", re.I)


def read_instructions(notes: Notes) -> None:
    """Read a Dockerfile, script or README for TensorFlow's version. The rest may be for other systems or tools."""
    found = Notes(notes.file)
    links: list[Source] = []
    for number, line in requirements.logical_lines(notes.text):
        place = Place(notes.file, number)
        add_command(found, line, place)
        links += (Source("url", f"git+{link}", place) for link in _GITHUB_LINK.findall(line))
        links += _renamed_clones(line, links, place)
        image = _IMAGE.match(line)
        if image and image[1].lower() == "python":
            notes.add_python(image[2], "hint", place)
        elif image:
            found.add_requirement(f"tensorflow=={image[2]}", place)
    notes.packages += [each for each in found.packages if each.specifier and each.name.startswith("tensorflow")]
    notes.mentioned += [each for each in found.packages if each.origin == "pip" and not each.url]
    notes.mentioned_sources += [*found.sources, *links]
    if notes.file.lower().startswith("readme"):
        read_listed_versions(notes)
        if not notes.packages:
            read_readme(notes)


def _renamed_clones(line: str, links: Sequence[Source], place: Place) -> list[Source]:
    """Give the repository that a line clones or moves to another folder, by whose name the code then imports it."""
    if clone := _CLONE_INTO.search(line):
        return [Source("url", f"git+{clone[1]}#egg={clone[2]}", place)]
    move = _MOVE.search(line)
    if move and links and links[-1].address.removesuffix(".git").endswith(f"/{move[1]}"):
        return [Source("url", f"{links[-1].address}#egg={move[2]}", place)]
    return []


def add_command(notes: Notes, line: str, place: Place) -> None:
    """Add what the pip and conda commands in one line of a shell install."""
    if "install" not in line and "create" not in line:
        return
    for command in re.split(r"&&|\|\|", line):
        match = _INSTALL.search(command)
        if not match or "#" in command[: match.start()]:
            continue
        try:
            words = shlex.split(re.sub(r"\s#.*", "", match[2]))
        except ValueError:
            notes.cannot_read(place)
            continue
        _add_arguments(notes, _arguments(words), match[1].startswith("pip"), place)


def _arguments(words: list[str]) -> Iterator[str]:
    """Give the words up to the command's end."""
    for word in words:
        if _COMMAND_END.fullmatch(word):
            return
        yield word.removesuffix(";").removesuffix(",")
        if word.endswith(";"):
            return


def _add_arguments(notes: Notes, words: Iterator[str], is_pip: bool, place: Place) -> None:
    for word in words:
        if not word or re.search(r"[${]", word):  # a variable's value is known only when it runs
            continue
        if not word.startswith("-"):
            if is_pip:
                notes.add_requirement(word, place)
            else:
                conda.add_spec(notes, word, place)
            continue
        option, _equals, value = word.partition("=")
        if re.fullmatch(r"-[qUI]+[re]", option):
            option = f"-{option[-1]}"
        if option in (*requirements.OPTIONS_WITH_VALUE, *_OTHER_OPTIONS_WITH_VALUE, "--channel", "--file"):
            value = value or next(words, "")
        if is_pip:
            requirements.add_option(notes, option, value, place)
        elif option in ("-c", "--channel"):
            conda.add_channel(notes, value, place)
        elif option == "--file":
            notes.includes.append(Include(value, place))
