"""From a log's text to its explanation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wizard.diagnose.findings import Finding, root_cause_first
from wizard.explain.excerpt import quoted_line
from wizard.explain.explanation import Explanation
from wizard.explain.facts import Facts, facts_in
from wizard.explain.highlights import highlights_in
from wizard.explain.last_run import last_run_start
from wizard.explain.matcher import SearchedLog
from wizard.explain.memory_limit import refused_if_memory_runs_out
from wizard.explain.phrases import PHRASES
from wizard.explain.ranking import Hit, ranked_hits
from wizard.explain.verdict import judge
from wizard.i18n import N_, Text

_QUOTED_LINES = 3
_MATCHES_TRIED_FOR_QUOTES = 12


@refused_if_memory_runs_out()
def explain(text: str) -> Explanation:
    """Explain a log, given its plain text as the functions of wizard.explain.text return it."""
    log = SearchedLog(text, PHRASES)
    facts = facts_in(log)
    hits = ranked_hits(log, facts)
    start = last_run_start(log, hits)
    if not start:
        return _explanation(log, facts, hits)
    last_run = SearchedLog(text[start:], PHRASES)
    facts = facts_in(last_run)
    explanation = _explanation(last_run, facts, ranked_hits(last_run, facts))
    return replace(
        explanation,
        text=text,
        advice=explanation.advice or Text(N_("An earlier run in this log failed. This answer is about the last one.")),
        marks=tuple(replace(mark, start=mark.start + start, end=mark.end + start) for mark in explanation.marks),
    )


def _explanation(log: SearchedLog, facts: Facts, hits: Sequence[Hit]) -> Explanation:
    judgement = judge(log, hits)
    return Explanation(
        text=log.text,
        verdict=judgement.verdict,
        headline=judgement.headline,
        advice=judgement.advice,
        findings=tuple(_findings(log, hits)),
        marks=highlights_in(log, hits, judgement),
        facts=facts,
        undecided=judgement.verdict == "cause" and _scan_could_say_more(hits),
        suggests_project=judgement.suggests_project,
    )


def findings_in_log(text: str) -> list[Finding]:
    """The faults that the live test's own log shows for certain.

    Guesses are left out, because that test settles by trying what a pasted log leaves open.
    """
    log = SearchedLog(text, PHRASES)
    hits = ranked_hits(log, facts_in(log))
    certain = [hit for hit in hits if hit.is_cause and not hit.rule.guess and not hit.rule.from_program]
    return root_cause_first(_findings(log, certain))


def _scan_could_say_more(hits: Sequence[Hit]) -> bool:
    first = next((hit for hit in hits if hit.is_cause), None)
    return first is not None and (first.rule.guess or first.finding.record.scan_knows_more)


def _findings(log: SearchedLog, hits: Sequence[Hit]) -> Iterator[Finding]:
    """One finding for each code, quoting the log. A wrong guess is dropped, and a true consequence stays as a note."""
    by_code = defaultdict(list)
    for hit in hits:
        if not (hit.is_consequence and hit.rule.guess):
            by_code[hit.finding.code].append(hit)
    for alike in by_code.values():
        weightiest = alike[0]
        finding = replace(weightiest.finding, evidence=(*_quotes(log, alike), *weightiest.finding.evidence))
        if weightiest.is_consequence:
            finding = replace(finding, severity="info", fixes=(Text(N_("This follows from the problem above.")),))
        yield finding


def _quotes(log: SearchedLog, hits: Sequence[Hit]) -> list[str]:
    """The first few different lines that these hits rest on."""
    matches = [match for hit in hits for match in hit.matches]
    lines = (quoted_line(log.text, *log.span(match)) for match in matches[:_MATCHES_TRIED_FOR_QUOTES])
    return list(dict.fromkeys(lines))[:_QUOTED_LINES]
