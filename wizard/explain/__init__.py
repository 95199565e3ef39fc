"""Finds the cause of a failure in the output of TensorFlow, an installer or one of NVIDIA's tools.

A log passes through these modules in turn:

    text/           bytes or a paste -> plain text
    matcher         text -> the Matches of all that phrases.py gathers, which is written as notation.py describes
    facts           Matches -> the versions and system that the log names
    frames          a traceback -> the package whose code failed, for the rules
    ranking         each LogRule in rules/ reads its RuleInput -> Hits, the weightiest first
    last_run        Hits -> where the last run starts; a log with an earlier one is read again from there
    own_error       the last traceback -> an exception that is the program's own, whatever its class
    paths           an error -> the file that is missing, and what is wrong with its path
    verdict         Hits, and the messages in noise.py, other_errors.py and failures.py -> the one-line answer
    highlights      all of these -> the Highlights in the text
    analysis        runs the steps above -> an Explanation
    excerpt         an Explanation -> rows to show
    with_scan       an Explanation and a scan of the PC -> what the text alone could not settle
"""

from wizard.explain.analysis import explain, findings_in_log

__all__ = ["explain", "findings_in_log"]
