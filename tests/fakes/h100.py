"""What a real driver answered on a real card. docs/testing.md says how it was recorded."""

import json
from pathlib import Path

from tests.fakes.machines import working_ubuntu
from wizard.host.base import PciDevice

RECORDED = Path(__file__).parents[1] / "data/h100"
ANSWERS = json.loads((RECORDED / "answers.json").read_text(encoding="utf-8"))
ERRORS_BY_VALUE = json.loads((RECORDED / "visible_devices.json").read_text(encoding="utf-8"))
"""What cuInit returned for each value of CUDA_VISIBLE_DEVICES."""


def with_h100(state="healthy"):
    """A working PC whose driver gives the answers recorded in this state."""
    pc = working_ubuntu()
    answers = ANSWERS["healthy"] | ANSWERS[state]
    pc.pci = [PciDevice("2330", True, "0000:00:06.0")]
    pc.nvml, pc.cuda = answers["nvml"], answers["cuda"]
    return pc
