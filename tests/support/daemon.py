"""A real daemon in a scratch home.

with running(home) as daemon:
    ...append to logs...
    eventually(lambda: daemon.turns() == 5)
"""

import itertools
import json
import signal
import subprocess
import sys
from contextlib import contextmanager

from recalld.daemon import protocol
from tests.support.home import RECALLD, eventually

# A prelude for tests that would otherwise wait ten seconds for a root or a stash to be noticed.
HURRIED = """
import recalld.daemon.reader, recalld.daemon.schedule
recalld.daemon.reader.ROOTS_SECONDS = recalld.daemon.schedule.CHECK_SECONDS = 0.3
"""

_numbers = itertools.count(1)


class Daemon:
    """`recalld run`, just started. It settles in a fifth of a second unless `quick` is false.

    `prelude` is Python to run in its process first, which is how a test injects a fault.
    """

    def __init__(self, home, *, quick=True, env=None, prelude="", open_files=None):
        if open_files:
            limit = f"resource.RLIMIT_NOFILE, ({open_files}, {open_files})"
            prelude += f"\nimport resource\nresource.setrlimit({limit})"
        script = f"{prelude}\nfrom recalld.cli.main import main\nmain()"
        command = [sys.executable, "-c", script, "run"] if prelude else [RECALLD, "run"]
        self.home = home
        self.log_file = home.path.with_name(f"{home.path.name}-daemon-{next(_numbers)}.log")
        settings = {"RECALLD_SCHEDULE__SETTLE_SECONDS": "0.2"} if quick else {}
        with self.log_file.open("wb") as log:
            self.process = subprocess.Popen(
                command,
                cwd=home.path,
                env=home.env | settings | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    @property
    def log(self):
        return self.log_file.read_text()

    def events(self):
        """The lines of its log, parsed."""
        return [json.loads(line) for line in self.log.splitlines()]

    def call(self, method, /, **params):
        return protocol.request(self.home.paths.socket, method, params, timeout=180)

    def status(self):
        return self.call("status")

    def turns(self):
        return (self.status()["counts"] or {}).get("turns")

    def problems(self):
        """The cause and fix of each problem in `status`, by subject."""
        listed = self.status()["problems"]
        return {problem["subject"]: f"{problem['cause']} {problem['fix']}" for problem in listed}

    def wait_until_watching(self):
        eventually(lambda: {root["watching"] for root in self.status()["roots"]} == {True})
        self.wait_until_idle()

    def wait_until_up(self):
        eventually(self._answers)

    def wait_until_idle(self):
        """Wait until it has read and consolidated all that it has noticed so far."""
        eventually(lambda: self.status()["state"] == "idle")

    def stop(self):
        """Send SIGTERM, and return the exit code."""
        self.process.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(timeout=60)
        finally:
            self.kill()

    def kill(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return self.status()["pid"] == self.process.pid
        except protocol.NotRunningError:
            return False


@contextmanager
def running(home, *, idle=True, **options):
    """A daemon that has dealt with the existing history, and must stop cleanly at the end."""
    daemon = Daemon(home, **options)
    try:
        daemon.wait_until_up()
        if idle:
            daemon.wait_until_idle()
        yield daemon
        if daemon.process.poll() is None:
            assert daemon.stop() == 0
    except Exception as failure:
        failure.add_note(f"The daemon's log:\n{daemon.log}")
        raise
    finally:
        daemon.kill()
