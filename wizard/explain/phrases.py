"""Gathers all that a log is searched for."""

from wizard.explain import failures, noise, other_errors
from wizard.explain.facts import FACT_PHRASES
from wizard.explain.last_run import RUN_PHRASES
from wizard.explain.own_error import OWN_ERROR_PHRASES
from wizard.explain.rules import RULES
from wizard.explain.rules.rule import IMPORTING_ANY_PACKAGE
from wizard.explain.terminal import TERMINAL_PHRASES

NO_FAULT_PHRASES = (
    *noise.NOISE_PHRASES,
    *noise.LOGGED_NOTE,
    *(phrase for phrases in other_errors.OTHER_ERRORS.values() for phrase in phrases),
    *other_errors.OF_CHANGED_INTERFACE,
    *other_errors.OF_CHANGED_PACKAGE,
    *other_errors.IN_ANY_RELEASE,
    *other_errors.INTERRUPTED,
    *other_errors.WITH_ANY_CARD,
    other_errors.MISSING_MODULE,
    *failures.UNEXPLAINED_FAILURES,
    failures.PIN_NOT_FOUND,
    *failures.FROM_A_LIST,
    *failures.TRACEBACK,
    *failures.LOGGED_ERROR,
)
PHRASES = (
    *FACT_PHRASES,
    *(phrase for rule in RULES for phrase in rule.all_phrases),
    *IMPORTING_ANY_PACKAGE,
    *NO_FAULT_PHRASES,
    *OWN_ERROR_PHRASES,
    *TERMINAL_PHRASES,
    *RUN_PHRASES,
)
