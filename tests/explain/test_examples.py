"""Every phrase has an example in messages/, and every example gives the answer that it stands under.

In those files, [a-heading] is the first finding's code, or the verdict where there must be no problem; in facts.txt it
is the fact to be read. Each line below it is one example, in the words of the program that prints it. A line that
starts with a space continues the example above, and one that starts with # is a comment.
"""

import re
from functools import cache
from pathlib import Path

import pytest

from tests.explain.logs import explained, problems
from tests.helpers import words
from wizard.diagnose.causes import hardware
from wizard.explain.facts import facts_in
from wizard.explain.failures import UNEXPLAINED_FAILURES
from wizard.explain.matcher import SearchedLog
from wizard.explain.noise import NOISE_PHRASES
from wizard.explain.other_errors import OTHER_ERRORS
from wizard.explain.phrases import PHRASES
from wizard.explain.ranking import ranked_hits
from wizard.explain.rules import RULES
from wizard.explain.rules.rule import LogRule

FOLDER = Path(__file__).parent / "messages"
TOPICS = sorted(path.stem for path in FOLDER.glob("*.txt") if path.stem != "facts")
HEADING = re.compile(r"\[([\w .-]+)\]")


def examples_in(topic):
    """Pairs of a heading and an example."""
    text = (FOLDER / f"{topic}.txt").read_text(encoding="utf-8")
    for entry in re.split(r"\n(?! )", text):
        if found := HEADING.fullmatch(entry):
            heading = found[1]
        elif entry and not entry.startswith("#"):
            yield heading, entry.replace("\n ", "\n")


@cache
def searched_examples():
    return [(heading, SearchedLog(log, PHRASES)) for topic in (*TOPICS, "facts") for heading, log in examples_in(topic)]


@pytest.mark.parametrize("topic", TOPICS)
def test_each_example_gives_its_answer(topic):
    wrong = []
    for expected, log in examples_in(topic):
        explanation = explained(log)
        answer = [*problems(explanation), explanation.verdict][0]
        assert all(words(finding) for finding in explanation.findings)  # every placeholder has its value
        if answer != expected:
            wrong.append((expected, answer, log))
    assert wrong == []


def test_each_fact_is_read():
    for expected, log in examples_in("facts"):
        facts = explained(log).facts
        assert expected in (facts.os, *map(str, facts.lines())), log


def test_every_phrase_of_every_rule_fires_on_an_example_of_that_rules_code():
    fired = set()
    for code, log in searched_examples():
        for hit in ranked_hits(log, facts_in(log)):
            if hit.finding.code == code:
                phrases = (phrase for phrase in hit.rule.phrases if any(m in hit.matches for m in log.find([phrase])))
                fired.update((hit.rule, phrase) for phrase in phrases)
    assert [phrase for rule in RULES for phrase in rule.phrases if (rule, phrase) not in fired] == []


@pytest.mark.parametrize(
    ("verdict", "phrases"),
    [
        ("fine", NOISE_PHRASES),
        ("unrelated", [phrase for phrases in OTHER_ERRORS.values() for phrase in phrases]),
        ("unknown", UNEXPLAINED_FAILURES),
    ],
)
def test_every_phrase_that_shows_no_fault_has_an_example_with_its_verdict(verdict, phrases):
    logs = [log for heading, log in searched_examples() if heading == verdict]
    assert [phrase for phrase in phrases if not any(log.find([phrase]) for log in logs)] == []


def test_every_fact_and_condition_occurs_in_an_example():
    logs = [log for _heading, log in searched_examples()]
    assert [phrase for phrase in PHRASES if not any(log.find([phrase]) for log in logs)] == []


@pytest.mark.parametrize("relation", ["follows", "follows_guesses", "disproves"])
def test_a_mistyped_code_is_refused(relation):
    with pytest.raises(KeyError, match="driver-mising"):
        LogRule(hardware.NO_CARD_OFFERED, "No devices were found", **{relation: {"driver-mising"}})
