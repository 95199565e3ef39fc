"""Turns findings and what is known of a PC into the exact things to type. check, compat and explain all ask here.

advising        a finding's cure -> its Advice, by way of the modules below
environment     the one fix for all that is wrong with an environment
releases        which TensorFlow to change to, and where it goes
libraries       CUDA, cuDNN and XLA's compiler files
actions         the cures that are carried out as they stand
installers      the commands of pip, uv, conda, Poetry, PDM and Pipenv
tasks           the wizard's own commands
shells          quoting for bash, Command Prompt and PowerShell
known_versions  the finding that this PC's versions put in place of a log's
pins            where a fix goes against a project's files
"""

from collections.abc import Sequence

from wizard.diagnose.findings import Finding
from wizard.diagnose.situation import Situation


def advise(findings: Sequence[Finding], situation: Situation) -> list[Finding]:
    """The findings, each with the commands for its first fix. Give them together, root cause first."""
    if not any(finding.has_cure for finding in findings):
        return list(findings)
    from wizard.plan.advice.advising import advised  # `check` on a sound PC does not pay for this import
    from wizard.plan.advice.known_versions import for_known_versions

    findings = [for_known_versions(finding, situation) for finding in findings]
    return [advised(finding, findings, situation) if finding.has_cure else finding for finding in findings]
