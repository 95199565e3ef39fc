"""A program's arguments, as someone types them or pastes them from a README."""

import ntpath
import shlex

from wizard.errors import InputError
from wizard.i18n import _

_LINE_CONTINUATIONS = ("\\", "^", "`")


def split_arguments(text: str, script: str) -> list[str]:
    """Give the words, without a command's start up to the script's name. Backslashes stay, for Windows' paths."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split = True
    lexer.commenters = ""
    lexer.escape = ""
    try:
        words = [word for word in lexer if word not in _LINE_CONTINUATIONS]
    except ValueError:
        raise InputError(_('A quotation mark is not closed. Put a path that has an apostrophe inside "…".')) from None
    names = [ntpath.basename(word) for word in words]
    name = ntpath.basename(script)
    starts_with_command = name in names and names[0].lower().startswith(("python", name.lower()))
    return words[names.index(name) + 1 :] if starts_with_command else words
