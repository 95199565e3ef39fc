"""Takes private names and secrets out. Everything that is meant to leave the PC passes through here."""

import dataclasses
import re
import typing
from collections.abc import Callable
from typing import Any, Literal, TypeVar

from wizard.ansi import ESCAPE_SEQUENCE
from wizard.condition import Condition
from wizard.diagnose.findings import Finding
from wizard.i18n import Text
from wizard.installed_files import EnvironmentSpec, Hook, Marker
from wizard.report import _network
from wizard.report._secrets import SECRET_RULES
from wizard.report._spelling import (
    NEVER,
    SEPARATOR,
    WRAP,
    Replacement,
    Rule,
    any_spelled,
    as_words,
    is_telling,
    spelled,
)
from wizard.report.identity import Identity
from wizard.snapshot import Card, Environment, Library, Load, System, TensorFlow

_T = TypeVar("_T")

_PLACEHOLDER = r"<(?:(?:user|host|uuid)(?:-[0-9]+)?|home|serial|credentials|email|address|organisation)>"
_PROFILES = any_spelled(("Users", "home", "Documents and Settings"))
_SHARED_PROFILES = ("public", "default", "default user", "all users", "shared")
# One character of a profile folder's name, plain or escaped.
_LETTER = (
    r"(?:\\u[0-9a-f]{4}|\\x[89a-f][0-9a-f]|\\[23][0-7]{2}|'(?=\w)|%(?!(?:25)?(?:5c|2f))"
    r"""|[^\s\\/¥₩%:;,=*?"'`<>|()\[\]«»])"""
)
# A name of up to four words, where a separator or a quote shows its end.
_CLOSED_NAME = (
    rf"{_LETTER}(?:{_LETTER}|[()]){{0,199}}(?:(?:[ \u3000]|{WRAP})(?:{_LETTER}|[()]){{1,60}}){{0,3}}"
    rf"""(?={WRAP}?(?:[\\/¥₩>;"]|'(?!\w)|%(?:25)?(?:5c|2f)))"""
)
# A name at the end of a path. A following word counts as a part of it unless it starts as an ordinary word does.
_OPEN_NAME = rf"{_LETTER}{{1,200}}(?:[ \u3000](?-i:(?![a-z0-9-])){_LETTER}{{1,60}}){{0,2}}(?<!\.)"
_CARD_UUID = (
    rf"(?:GPU|MIG)-{WRAP}?(?P<private>(?:[0-9a-f]{WRAP}?){{7}}[0-9a-f](?:{WRAP}?-(?:{WRAP}?[0-9a-f]){{1,12}}){{0,4}})"
)
_MACHINE = r"[a-z0-9][\w.-]{0,62}"
# Where clusters and shared machines give each user a folder. The second kind counts only at the start of a path.
_SCRATCH = r"/(?:scratch[0-9]{0,2}|home[0-9s]{1,2}|nobackup|media)"
_SHARED_DISK = r"/(?:u|work|data[0-9]?|projects?|gpfs|lustre|nfs|raid|storage)"
_ON_SHARED_DISK = (
    rf"(?:(?<![\w.>/-]){_SHARED_DISK}|{_SCRATCH})(?:{_SHARED_DISK}|{_SCRATCH}){{0,3}}/"
    r"(?P<private>[^\W_][\w.-]{0,63}(?=/)|[^\W_][\w-]{0,63}(?![\w.-]))"
)
_SOFTWARE = re.compile(r"cuda|cudnn|nvidia|conda|forge|python|env|tensor|keras|cache|dataset|shared", re.IGNORECASE)
_DOTTED_NUMBER = re.compile(r"[0-9.]+")

_IDENTIFIERS: tuple[Rule, ...] = (
    (r"""uuid["']?[ \t]{0,60}[:=][ "']{0,3}(?P<private>[0-9a-f][0-9a-f-]{15,40})""", "<uuid>"),
    (r"""serial(?:[ _]?number)?["']?[ \t]{0,60}[:=>][ "']{0,3}(?P<private>[\w-]{4,40})""", "<serial>"),
    (_network.MAC, "<address>"),
    (r"""OneDrive - (?P<private>[^\\/¥₩\n"';<]{1,100})(?=[\\/¥₩"';]|$)""", "<organisation>"),
    (r"\btf-gpu-(?P<private>[0-9a-f]{6})\b", "000000"),  # a hash of the home's path, which would confirm a guess
)  # fmt: skip
# Names that are known by where they stand, for a log from another PC: a shell's prompt, an address, a labelled value.
_STRANGERS: tuple[Rule, ...] = (
    (rf"(?<![\w.<>@/\\-])(?P<private>[\w.-]{{1,64}}@{_MACHINE})(?=: ?[~/]| [~/]| MINGW| \S{{1,60}}\][$#])",
     "<user>@<host>"),
    (r"(?<![\w.+<>@/\\-])(?P<private>[\w.+-]{1,64}@[\w-]{1,63}(?:\.[a-z][\w-]{1,62}){1,5})", "<email>"),
    (rf"(?:hostname: |information for host: |on this host \(|(?:computername|hostname)=)(?P<private>{_MACHINE})",
     "<host>"),
    (r"(?-i:(?P<private>(?:DESKTOP|LAPTOP)-[A-Z0-9]{7,8}))", "<host>"),
    (r"(?:\b(?:username|user|logname)=|pytest-of-)(?P<private>[\w.-]{1,64})", "<user>"),
)  # fmt: skip

# What the rules read, and no user chooses. Any other field is redacted, so that a new one is safe from the start.
_JUDGED: dict[type, tuple[str, ...]] = {
    System: ("name", "machine", "cpu", "vc_runtime_missing"),
    Card: ("name", "capability", "device_id", "bus_id"),
    Library: ("files", "packages"),
    Load: ("name", "role", "dependency"),
    TensorFlow: ("package", "requires"),
    Finding: ("code", "requirement"),
    Hook: ("search", "libraries"),
    Marker: ("recipe", "packages"),
    EnvironmentSpec: ("recipe",),
}
# The fields that hold a folder's path, which may end in the user's name.
_FOLDERS: dict[type, tuple[str, ...]] = {
    System: ("home", "documents"),
    Condition: ("moved_from", "unreadable"),
    Library: ("folder", "owner"),
    Environment: ("prefix", "site_packages"),
    TensorFlow: ("folder",),
    EnvironmentSpec: ("folder",),
}


class Redactor:
    """Replaces private names in text and data with placeholders such as <user>.

    Different people get different placeholders, so that two folders never become one.
    """

    def __init__(self, identity: Identity) -> None:
        self._users = identity.users
        self._numbers: dict[str, dict[str, int]] = {"user": {}, "host": {}}
        self._cards: dict[str, int] = {}
        users = any_spelled(identity.users)
        self._own_user = re.compile(users, re.IGNORECASE)
        name = rf"{_CLOSED_NAME}|{users}(?![\w~-]|\.\w)|{_OPEN_NAME}"
        rules: list[Rule] = [
            (_CARD_UUID, self._card),
            *SECRET_RULES,
            *_IDENTIFIERS,
            # The order matters: whole paths go before the bare names that are in them.
            (rf"(?P<private>{_unusual_homes(identity.homes)})(?![\w-]|\.\w)", "<home>"),
            (rf"(?:[\\/¥₩]|%(?:25)?(?:5c|2f)){WRAP}?(?P<root>{_PROFILES}){SEPARATOR}(?:users/)?(?P<private>{name})",
             self._profile),
            (_ON_SHARED_DISK, self._folder_owner),
            *_STRANGERS,
            (rf"{_PLACEHOLDER}|(?P<private>{as_words(identity.hosts)})", "<host>"),
            # The server in \\server\share.
            (rf"""(?<![^\s"';=(])\\\\(?:\\\\)?(?!wsl)(?P<private>{_MACHINE})(?=\\)""", self._server),
            (_network.IPV4, _address_if(_network.is_private_ipv4)),
            (_network.IPV6, _address_if(_network.is_private_ipv6)),
            (_network.CLOUD_MACHINE, self._server),
            (_network.SERVER_IN_CONTEXT, self._private_server),
            (_network.DOTTED_NAME, self._dotted_name),
            (rf"/media/(?P<private>{users})(?![\w-])", "<user>"),
            (rf"{_PLACEHOLDER}|(?P<private>{as_words(_with_parts(identity.users))})", "<user>"),
        ]  # fmt: skip
        self._rules = [(re.compile(pattern, re.IGNORECASE), _replacing(new)) for pattern, new in rules]

    def text(self, text: str) -> str:
        """The text without private names. Every line stays a line, so that line numbers still hold."""
        text = ESCAPE_SEQUENCE.sub("", text)  # a colour code may stand in the middle of a name
        for pattern, replace in self._rules:
            text = pattern.sub(replace, text)
        return text

    def data(self, value: _T) -> _T:
        """A redacted copy of a snapshot, finding, verification or tuple. A snapshot keeps its diagnosis."""
        return typing.cast(_T, self._walk(value, self.text))

    def _walk(self, value: Any, redact: Callable[[str], str]) -> Any:
        """Copy any value, passing its strings through `redact`."""
        if isinstance(value, str):
            return value if _DOTTED_NUMBER.fullmatch(value) else redact(value)  # a version, never an address
        if isinstance(value, Text):
            return Text(value.template, **{name: self.data(each) for name, each in value.values.items()})
        if isinstance(value, tuple | list):
            return type(value)(self._walk(each, redact) for each in value)
        if isinstance(value, dict):
            return {redact(key): self.data(each) for key, each in value.items()}
        if dataclasses.is_dataclass(value) and not isinstance(value, type):
            return dataclasses.replace(
                value, **{field.name: self._field(value, field) for field in dataclasses.fields(value)}
            )
        return value

    def _field(self, owner: Any, field: "dataclasses.Field[Any]") -> Any:
        """The redacted value of one field of a dataclass."""
        value = getattr(owner, field.name)
        kind = type(owner)
        is_choice = any(typing.get_origin(each) is Literal for each in (field.type, *typing.get_args(field.type)))
        if is_choice or field.name in _JUDGED.get(kind, ()):
            return value
        if (kind, field.name) == (System, "variables"):
            return {name: self.text(each) for name, each in value.items()}
        if (kind, field.name) == (Load, "path") and value and value.lower().endswith(owner.name.lower()):
            cut = len(value) - len(owner.name)  # the rules look for this name in a library's list of files
            return self.text(value[:cut]) + value[cut:]
        return self._walk(value, self._folder if field.name in _FOLDERS.get(kind, ()) else self.text)

    def _folder(self, path: str) -> str:
        """Redact a folder's path. A separator is added meanwhile, to show where a name with spaces ends."""
        return self.text(path + "/").removesuffix("/")

    def _profile(self, match: re.Match[str]) -> str:
        """The placeholder for the folder under Users or home that this match found."""
        name = re.sub(WRAP, "", match["private"])
        if name.lower() in _SHARED_PROFILES:
            return match["private"]
        case_matters = match["root"] == "home"
        is_own = name in self._users if case_matters else self._own_user.fullmatch(match["private"])
        return "<user>" if is_own else self._numbered("user", name if case_matters else name.lower())

    def _folder_owner(self, match: re.Match[str]) -> str:
        """The placeholder for a folder on a shared disk, unless its name is an everyday word or a program's."""
        name = match["private"]
        if _SOFTWARE.search(name) or not is_telling(name):
            return name
        return "<user>" if name in self._users else self._numbered("user", name)

    def _card(self, match: re.Match[str]) -> str:
        """The placeholder for a card's UUID. Each card has its own, since a rule compares them."""
        uuid = re.sub(WRAP, "", match["private"]).lower()
        start = uuid.partition("-")[0]  # CUDA_VISIBLE_DEVICES may give no more than that
        number = self._cards.setdefault(start, len(self._cards) + 1)
        return "<uuid>" if number == 1 else f"<uuid-{number}>"

    def _server(self, match: re.Match[str]) -> str:
        return self._numbered("host", match["private"].lower())

    def _private_server(self, match: re.Match[str]) -> str:
        return match["private"] if _network.is_public_server(match["private"].lower()) else self._server(match)

    def _dotted_name(self, match: re.Match[str]) -> str:
        """The placeholder for a name that ends as a server's does, or that has been seen in an address."""
        name = match["private"].lower()
        is_server = name in self._numbers["host"] or _network.looks_like_server(name)
        return self._private_server(match) if is_server else match["private"]

    def _numbered(self, kind: str, name: str) -> str:
        numbers = self._numbers[kind]
        return f"<{kind}-{numbers.setdefault(name, len(numbers) + 2)}>"


def _replacing(new: Replacement) -> Callable[[re.Match[str]], str]:
    """A function for re.sub that replaces only the group "private", and keeps its line breaks."""

    def replace(match: re.Match[str]) -> str:
        if not match["private"]:
            return match[0]
        start, end = (position - match.start() for position in match.span("private"))
        placeholder = new if isinstance(new, str) else new(match)
        lost_lines = match["private"].count("\n") - placeholder.count("\n")
        return match[0][:start] + placeholder + "\n" * lost_lines + match[0][end:]

    return replace


def _address_if(is_private: Callable[[re.Match[str]], bool]) -> Replacement:
    return lambda match: "<address>" if is_private(match) else match["private"]


def _unusual_homes(homes: tuple[str, ...]) -> str:
    """A pattern for the homes outside the folder of profiles, whose whole path may name an employer."""
    patterns = []
    for home in sorted(homes, key=len, reverse=True):
        parts = list(filter(None, re.split(r"[\\/]", home)))
        drive = ""
        if re.match(r"[A-Za-z]:[\\/]", home):
            drive = rf"(?:{home[0]}(?::|%3a)|/mnt/{home[0]})"
            parts = parts[1:]
        is_usual = len(parts) == 2 and parts[0].lower() in ("users", "home")
        if parts and not is_usual:
            patterns.append(r"(?<![\w>])" + drive + "".join(SEPARATOR + spelled(part) for part in parts))
    return "|".join(patterns) or NEVER


def _with_parts(users: tuple[str, ...]) -> list[str]:
    """The user names, with each word of them alone and their 8.3 short names."""
    names = list(users)
    for user in users:
        joined = re.sub(r"[\s.]", "", user)
        names += [joined, *re.split(r"[\s.]+", user)]
        if len(user) > 8 or joined != user or not user.isascii():
            names += (f"{joined[:length]}~{number}" for length in (3, 6) for number in (1, 2))
    return names
