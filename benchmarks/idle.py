"""Measure the idle daemon, after its first read of a large history and a little live work.

    python benchmarks/idle.py SOURCE_HOME

Every agent has a folder of logs to watch. A periodic scan is too rare to fall in the time
measured, so one is timed apart. Linux only.
"""

import time
from pathlib import Path

import psutil

from benchmarks import history, live
from recalld.agents.entries import ENTRIES
from recalld.daemon import reader
from tests.support.daemon import running
from tests.support.home import eventually
from tests.support.lessons import LINT, teach


def main():
    parser = live.parser_for(__doc__)
    parser.add_argument("source", type=Path, help="a home with logs, to be copied many times")
    parser.add_argument("--logs", type=int, default=15_000)
    parser.add_argument("--gigabytes", type=float, default=1)
    parser.add_argument("--seconds", type=float, default=300)
    parser.add_argument("--configured", action="store_true", help="with a config.toml")
    arguments = parser.parse_args()

    with live.scratch_home() as home:
        size = int(arguments.gigabytes * 1e9)
        logs = history.build(arguments.source, home.path, size, arguments.logs)
        install_every_agent(home)
        home.write(".claude/CLAUDE.md", "# Preferences\n\n- Write commit messages in English.\n")
        if arguments.configured:
            home.configure("[rules]\nhot_sessions = 5\n")
        with running(home, quick=False, idle=False) as daemon:
            delays = live.wait_until_idle(daemon)
            counts = daemon.status()["counts"]
            print(f"{len(logs):,} logs, {counts['turns']:,} turns, {counts['projects']} projects")
            agents = {root["agent"] for root in daemon.status()["roots"]}
            print(f"watching the folders of {len(agents)} agents")
            print(
                f"status during the first read: slowest of {len(delays)} took {max(delays):.3f} s"
            )
            project = home.repository()
            teach(home, project, LINT)
            eventually(lambda: daemon.turns() > counts["turns"])
            daemon.call("brief", directory=str(project))
            share = measure_idling(daemon, arguments.seconds)
            share += measure_scan(daemon) / reader.RAREST_SCAN_SECONDS
            print(f"with a scan every {reader.RAREST_SCAN_SECONDS} s: {share:.3%} of a core")


def install_every_agent(home):
    home.write(".local/share/opencode/opencode.db", "")
    (home.path / ".gemini/antigravity/brain").mkdir(parents=True)
    for entry in ENTRIES:
        if not (place := entry.reader.places(home.paths)[0]).exists():
            place.mkdir(parents=True)


def cpu_seconds(daemon):
    return sum(psutil.Process(daemon.process.pid).cpu_times()[:4])


def bytes_read(daemon):
    return psutil.Process(daemon.process.pid).io_counters().read_chars


def measure_idling(daemon, seconds):
    live.wait_until_idle(daemon)
    memory = [live.resident_mib(daemon)]  # before the system can take back cold pages
    time.sleep(reader.DROWSY_SECONDS)

    before, read_before = cpu_seconds(daemon), bytes_read(daemon)
    for _ in range(round(seconds)):
        time.sleep(1)
        memory.append(live.resident_mib(daemon))
    used = cpu_seconds(daemon) - before

    print(f"idle for {seconds:.0f} s: {used:.2f} s of CPU, {used / seconds:.3%} of a core")
    print(
        f"memory: {memory[0]:.1f} MiB at first, {max(memory):.1f} at most, {memory[-1]:.1f} at last"
    )
    print(f"bytes read while idle: {bytes_read(daemon) - read_before:,}")
    return used / seconds


def measure_scan(daemon):
    before = cpu_seconds(daemon)
    daemon.call("resume")  # which scans, and then consolidates nothing
    live.wait_until_idle(daemon)
    used = cpu_seconds(daemon) - before
    print(f"one scan: {used:.2f} s of CPU")
    return used


if __name__ == "__main__":
    main()
