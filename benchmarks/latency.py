"""Time from appending a message to its being in the store, with 20 conversations writing at once.

    python benchmarks/latency.py

One in five logs is 50 MB before the first append, to show that size makes no difference.
It also times a lesson's fifth conversation to the rule's being in the files.
"""

import random
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from benchmarks import live
from recalld.store.database import Database
from tests.support.daemon import running
from tests.support.home import eventually
from tests.support.lessons import LINT, loaded, teach
from tests.support.transcripts import ClaudeLog, CodexLog

MESSAGES = ("now add the checkout page", "you didn't run the tests", "no, use pnpm, not npm")


def converse(log, seconds, seed):
    """Type a message every second or two, and return how long each took to be recorded."""
    chance = random.Random(seed)
    delays = []
    deadline = time.monotonic() + seconds
    with closing(Database(log.home.paths.database, read_only=True)) as db:
        while time.monotonic() < deadline:
            time.sleep(chance.uniform(0, 1))
            log.runs("make test", "x" * 20_000).says("Done.").user(chance.choice(MESSAGES))
            appended = time.perf_counter()
            agent = "claude" if isinstance(log, ClaudeLog) else "codex"
            recorded = "SELECT 1 FROM turns WHERE agent = ? AND id = ?"
            while not db.value(recorded, agent, log.turn_ids[-1]):
                time.sleep(0.02)
            delays.append(time.perf_counter() - appended)
    return delays


def time_to_rule():
    with live.scratch_home() as home:
        project = home.repository()
        teach(home, project, LINT[:4])
        with running(home, quick=False):
            teach(home, project, LINT[4:])
            taught = time.perf_counter()
            eventually(lambda: loaded(home.path))
            return time.perf_counter() - taught


def report(name, delays):
    percentiles = statistics.quantiles(delays, n=100)
    print(
        f"{name}: {len(delays)} messages, median {percentiles[49]:.2f} s,"
        f" 95% within {percentiles[94]:.2f} s, slowest {max(delays):.2f} s"
    )


def main():
    parser = live.parser_for(__doc__)
    parser.add_argument("--writers", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=70)
    arguments = parser.parse_args()

    with live.scratch_home() as home:
        projects = [home.repository(f"project{number}") for number in range(4)]
        logs = [
            (CodexLog if number % 2 else ClaudeLog)(home, projects[number % 4]).user("add a cart")
            for number in range(arguments.writers)
        ]
        for log in logs[::5]:
            for _ in range(500):
                log.runs("cat data", "x" * 100_000)
        with running(home, quick=False) as daemon, ThreadPoolExecutor(len(logs)) as writers:
            live.wait_until_idle(daemon)
            jobs = [
                writers.submit(converse, log, arguments.seconds, n) for n, log in enumerate(logs)
            ]
            delays = [job.result() for job in jobs]
    report("all logs", [delay for each in delays for delay in each])
    report("50 MB logs", [delay for each in delays[::5] for delay in each])
    print(f"fifth conversation to loaded rule: {time_to_rule():.1f} s")


if __name__ == "__main__":
    main()
