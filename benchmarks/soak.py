"""Keep the daemon busy for ten minutes, and show whether its memory and descriptors stay flat.

    python benchmarks/soak.py

Conversations start, grow and are deleted while clients ask, send junk, pause and reload. At the
end every message must have been recorded exactly once.
"""

import itertools
import random
import socket
import sys
import time

import psutil

from benchmarks import live
from recalld.daemon import protocol
from tests.support.daemon import running
from tests.support.transcripts import ClaudeLog, CodexLog

MESSAGES = (
    "now add page {number}",
    "rename the helper in module {number}",
    "you didn't run the tests",
    "you said it was fixed but it is still broken",
    "no, use pnpm, not npm",
)
OPEN_CONVERSATIONS = 20
KEPT_LOGS = 200


class Load:
    def __init__(self, home, daemon):
        self.home = home
        self.daemon = daemon
        self.typed = 0
        self._chance = random.Random(1)
        self._projects = [home.repository(f"project{number}") for number in range(5)]
        self._logs = []

    def step(self, number):
        if number % 10 == 0:
            kind = self._chance.choice((ClaudeLog, CodexLog))
            self._logs.append(kind(self.home, self._chance.choice(self._projects)))
        if len(self._logs) > KEPT_LOGS:
            self._logs.pop(0).path.unlink(missing_ok=True)
        log = self._chance.choice(self._logs[-OPEN_CONVERSATIONS:])
        log.user(self._chance.choice(MESSAGES).format(number=number))
        log.runs("make test", "x" * 5_000).says("Done.")
        self.typed += 1

        if number % 10 == 0:
            self.daemon.status()
            self._send_junk()
        if number % 100 == 0:
            self.daemon.call("rules")
        if number % 300 == 0:
            for method in ("pause", "reload", "resume"):
                self.daemon.call(method)

    def _send_junk(self):
        with socket.socket(socket.AF_UNIX) as client:
            with protocol.address(self.home.paths.socket) as name:
                client.connect(name)
            client.sendall(self._chance.randbytes(200))


def sample(daemon, minute):
    """Taken at rest, so that a file that happens to be open does not count."""
    live.wait_until_idle(daemon)
    process = psutil.Process(daemon.process.pid)
    print(
        f"{minute:>6} {daemon.turns():>6} {live.resident_mib(daemon):>6.1f}"
        f" {process.num_fds():>11} {process.num_threads():>7}",
        flush=True,
    )


def main():
    parser = live.parser_for(__doc__)
    parser.add_argument("--minutes", type=int, default=10)
    minutes = parser.parse_args().minutes

    settle = {"RECALLD_SCHEDULE__SETTLE_SECONDS": "1"}
    with live.scratch_home() as home, running(home, env=settle) as daemon:
        load, numbers = Load(home, daemon), itertools.count()
        print("minute  turns    MiB descriptors threads")
        for minute in range(1, minutes + 1):
            deadline = time.monotonic() + 60
            while time.monotonic() < deadline:
                load.step(next(numbers))
                time.sleep(0.1)
            time.sleep(1)
            sample(daemon, minute)
        recorded, problems = daemon.turns(), daemon.problems()
    print(f"{load.typed} messages typed, {recorded} recorded, {len(problems)} problems")
    sys.exit(load.typed != recorded or bool(problems))


if __name__ == "__main__":
    main()
