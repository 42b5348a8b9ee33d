"""One timed run of a command, for the scripts that measure."""

import os
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / "target" / "release"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    memory_bytes: int
    output: bytes


def run(command: list[str]) -> Run:
    """Ends this script if the command fails."""
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as child:
        output = child.stdout.read() if child.stdout else b""
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"failed: {shlex.join(command)}")
    seconds, unit = time.perf_counter() - started, 1 if sys.platform == "darwin" else 1024
    return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit, output)


def release_build() -> str:
    """Builds this checkout's program, and returns its path."""
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    return str(RELEASE / "tablebase")
