"""Turns findings and what is known of a PC into the exact things to type. check, compat and explain all ask here.

advising      a finding's cure -> its Advice, by way of the modules below
environment   the one fix for all that is wrong with an environment
releases      which TensorFlow to change to, and where it goes
libraries     CUDA, cuDNN and XLA's compiler files
actions       the cures that are carried out as they stand
installers    the commands of pip, uv, conda, Poetry, PDM and Pipenv
tasks         the wizard's own commands
shells        quoting for bash, Command Prompt and PowerShell
keras_choice  which fix for the wrong Keras a scan allows
pins          where a fix goes against a project's files
"""

from collections.abc import Sequence

from wizard.diagnose.findings import Finding
from wizard.diagnose.situation import Situation


def advise(findings: Sequence[Finding], situation: Situation) -> list[Finding]:
    """The findings, each with the commands for its first fix. Give them together, root cause first."""
    if not any(finding.has_cure for finding in findings):
        return list(findings)
    from wizard.plan.advice.advising import advised  # `check` on a sound PC does not pay for this import
    from wizard.plan.advice.keras_choice import with_keras_known

    findings = [with_keras_known(finding, situation) for finding in findings]
    return [advised(finding, findings, situation) if finding.has_cure else finding for finding in findings]
