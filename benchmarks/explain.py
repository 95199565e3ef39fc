"""Times the `explain` command, start-up included, on large logs of several shapes.

Usage: python -m benchmarks.explain [MEGABYTES]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from wizard.explain.phrases import PHRASES

RUNS = 3
ERROR = "Loaded runtime CuDNN library: 8.0.5 but source was compiled with: 8.1.0."


def training(size: int) -> str:
    """A log of about this many bytes: training steps and noise, and then the error."""
    draw = random.Random(1)
    lines = []
    for step in range(size // 100 + 1):
        lines.append(
            f"{step}/90000 [=====>....] - ETA: {draw.randrange(99)}s - loss: {draw.random()} - acc: {draw.random()}"
        )
        lines.append(
            f"2022-01-01 10:00:00.{step:06}: I tensorflow/core/util/port.cc:1] oneDNN custom operations are on."
        )
    return "\n".join(lines)[:size] + "\n" + ERROR


def repeated(text: str, size: int) -> str:
    return text * (size // len(text.encode())) + ERROR


def in_code_page_932(size: int) -> bytes:
    line = "指定されたモジュールが見つかりません。 DLL\r\n".encode("cp932")
    return line * (size // len(line)) + ERROR.encode()


def in_a_notebook(size: int) -> bytes:
    output = {"text": training(size).splitlines(keepends=True)}
    return json.dumps({"cells": [{"outputs": [output]}]}).encode()


COLOURED_BAR = "\x1b[1m62/62\x1b[0m \x1b[32m━━━━━━\x1b[0m 4s loss: 0.05\b\b\r"
SHAPES: dict[str, Callable[[int], bytes]] = {
    "training log": lambda size: training(size).encode(),
    "as one line": lambda size: training(size).replace("\n", " ").encode(),
    "UTF-16": lambda size: training(size // 2).encode("utf-16"),
    "code page 932": in_code_page_932,
    "colour and bars": lambda size: repeated(COLOURED_BAR, size).encode(),
    "notebook": in_a_notebook,
    "one letter": lambda size: repeated("a", size).encode(),
    "empty lines": lambda size: repeated("\n", size).encode(),
    "every rule's words": lambda size: repeated("\n".join(PHRASES), size).encode(),
}


def children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def seconds(path: Path) -> tuple[float, float]:
    """The seconds that explaining this file takes: on the clock, and of CPU time, which Windows does not report."""
    started = time.perf_counter()
    used = children_cpu()
    command = [sys.executable, "-m", "wizard", "explain", str(path), "--json"]
    printed = subprocess.run(command, capture_output=True, check=False).stdout
    took = time.perf_counter() - started
    if "cudnn-version" not in [finding["code"] for finding in json.loads(printed)["findings"]]:
        sys.exit("The error at the end of the log was missed.")
    return took, children_cpu() - used


def main(megabytes: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log")
        for name, make in SHAPES.items():
            size = path.write_bytes(make(megabytes * 10**6))
            runs = [seconds(path) for _ in range(RUNS)]
            clock = median(on_the_clock for on_the_clock, _cpu in runs)
            cpu = median(of_cpu for _clock, of_cpu in runs)
            print(f"{name:<20} {size / 10**6:5.1f} MB  {clock:5.2f} s  {cpu:5.2f} s CPU", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 10)
