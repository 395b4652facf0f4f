"""What the benchmarks of a running daemon share. They drive it with the test suite's helpers."""

import argparse
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.support.home import Home

MIB = 1 << 20


def parser_for(docstring):
    return argparse.ArgumentParser(description=docstring.splitlines()[0])


@contextmanager
def scratch_home():
    with tempfile.TemporaryDirectory(prefix="recalld-benchmark-") as folder:
        path = Path(folder).resolve() / "home"
        path.mkdir()
        yield Home(path)


def wait_until_idle(daemon):
    """Ask for the status twice a second until the work is done, and return each answer's delay."""
    delays = []
    while True:
        asked = time.perf_counter()
        status = daemon.status()
        delays.append(time.perf_counter() - asked)
        if status["state"] == "idle" and all(root["watching"] for root in status["roots"]):
            return delays
        time.sleep(0.5)


def resident_mib(daemon):
    """The memory of the daemon and of every process that it has started."""
    process = psutil.Process(daemon.process.pid)
    return sum(each.memory_info().rss for each in (process, *process.children(True))) / MIB
