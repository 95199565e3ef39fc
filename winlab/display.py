"""An X display with no screen, for the real window and for Wine."""

import contextlib
import subprocess
from collections.abc import Iterator


@contextlib.contextmanager
def virtual_display() -> Iterator[str]:
    """Run Xvfb on a free display, and give the value for DISPLAY.

    xvfb-run would not do: Xvfb signals it when the last window closes, and that can replace the program's exit status.
    """
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        assert server.stdout
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()
