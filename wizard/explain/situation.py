"""What a log shows of the PC that wrote it, in the form that advice needs. No path from the log is used."""

import re

from wizard.diagnose.situation import Shell, Situation, Tool
from wizard.explain.explanation import Explanation
from wizard.explain.facts import MOST_SEARCHED
from wizard.versions import parse, show

_CUDA = re.compile(r"(?:/usr/local/cuda-|CUDA[\\/]v)([0-9]{1,2}\.[0-9])\s+(?:/usr/local/cuda\s|\.\s)")
"""The folder of the CUDA that TensorFlow was built with, in XLA's list of where it has searched."""
_CONDA = re.compile(r"(?:conda|forge|mamba)3?[\\/]", re.IGNORECASE)
_WSL = ("/usr/lib/wsl/", "/mnt/c/", "microsoft-standard", "built without NUMA support")
_PYTHON_3_TYPED = re.compile(r"\$ python3 ")
"""Ubuntu has no command named python until an environment is activated."""
_TOOLS: dict[Tool, tuple[str, ...]] = {
    "poetry": ("pypoetry", "Unable to find installation candidates", "version solving failed"),
    "pipenv": ("pipenv", "Locking Failed", "/.local/share/virtualenvs/"),
    "uv-project": ("tool.uv.", "your project depends on", "@ registry+"),
    "uv": ("No solution found when resolving",),
    "conda": ("Solving environment", "Encountered problems while solving", "UnsatisfiableError"),
}
"""Words that only this tool prints, or that are in the paths of its environments."""


def situation_in_log(explanation: Explanation, shell: Shell | None = None, is_read_in_wsl: bool = False) -> Situation:
    """The situation that a log shows. The reader's shell and WSL count unless the log is from another system."""
    facts = explanation.facts
    text = explanation.text[-MOST_SEARCHED:]
    tool: Tool = next((tool for tool, signs in _TOOLS.items() if any(sign in text for sign in signs)), "pip")
    cuda = _CUDA.search(text)
    is_wsl = facts.os != "windows" and (is_read_in_wsl or any(sign in text for sign in _WSL))
    return Situation(
        os="wsl" if is_wsl else facts.os,
        tensorflow=show(facts.tensorflow),
        python=facts.python,
        capability=facts.capability,
        driver=facts.driver,
        cuda=parse(cuda[1]) if cuda else (),
        tool=tool,
        in_conda=tool == "conda" or _CONDA.search(text) is not None,
        shell=shell,
        latest=facts.latest,
        python_command="python3" if _PYTHON_3_TYPED.search(text) else "python",
    )
