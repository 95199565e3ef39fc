"""The tf-gpu-wizard command lines that do what a button does."""

from wizard.plan.job import Job
from wizard.plan.wishes import Addition
from wizard.quoting import own_command
from wizard.snapshot import Snapshot


def wizard_command(snapshot: Snapshot, *words: str) -> str:
    """Write a command about the scanned machine."""
    return own_command(snapshot.os, snapshot.distribution, *words)


def job_command(job: Job, *words: str) -> str:
    """Write a command about the machine that a job is for."""
    return own_command(job.os, job.distribution, *words)


def setup_command(snapshot: Snapshot, job: Job) -> str:
    """Write the command that plans this private job or repair again."""
    if isinstance(job.wish, Addition):
        return wizard_command(snapshot, "add", "--python", job.python, *job.wish.requirements)
    if job.kind == "repair":
        return wizard_command(snapshot, "setup", "--repair", job.python)
    words = ["setup", "--dir", job.prefix]
    if job.spec.project:
        words += ["--project", job.spec.project]
    if job.spec.lock:
        words += ["--lock", job.spec.lock]
    if job.spec.recipe:
        words += ["--recipe", job.spec.recipe]
    elif job.spec.tensorflow:
        words += ["--tensorflow", job.spec.tensorflow]
    if job.spec.tf1_mode and job.spec.project:
        words.append("--tf1-mode")
    if not job.spec.gpu:
        words.append("--cpu")
    if job.spec.tested_libraries:
        words.append("--tested-libraries")
    if not job.spec.extras:
        words.append("--no-extras")
    if job.spec.packages:
        words += ["--add", *job.spec.packages]
    return wizard_command(snapshot, *words)
