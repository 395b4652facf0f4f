"""Time a first read, from the start of `recalld once` to its written files.

    python benchmarks/first_read.py SOURCE_HOME [--gigabytes 10 --logs 15000 --daemon]

The logs of SOURCE_HOME are copied under fresh ids into a temporary home. Each round times one
process decoding every line with orjson, and then recalld on an empty store; both find the logs in
the page cache, if they fit. Memory is the peak sum of the resident sizes of recalld's processes,
sampled in a round of its own, since sampling takes time from them.
"""

import argparse
import json
import math
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from catalogue import enlarge
from history import build, directory_of

RECALLD = Path(sys.executable).with_name("recalld")
MIB = 1 << 20

DECODE_EVERY_LINE = """
import orjson, pathlib
for log in pathlib.Path().rglob("*.jsonl"):
    with log.open("rb", buffering=1 << 20) as lines:
        for line in lines:
            orjson.loads(line)
"""


def start(home: Path, *command: object, output: int = subprocess.DEVNULL) -> subprocess.Popen:
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
    return subprocess.Popen(command, cwd=home, env=env, stdout=output, stderr=subprocess.DEVNULL)


def status_of(home: Path) -> dict | None:
    asked = start(home, RECALLD, "status", "--json", output=subprocess.PIPE)
    answer = asked.communicate()[0]
    return json.loads(answer) if asked.returncode == 0 else None


def timed(home: Path, *command: object) -> tuple[float, float]:
    """The wall-clock and CPU seconds of a command and its children."""
    before, began = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    if start(home, *command).wait():
        sys.exit(f"{command[0]} failed")
    wall, after = time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    return wall, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def forget(home: Path) -> None:
    """Take away the store, and every file that recalld wrote."""
    written = [home / ".local", home / ".claude/rules", *home.glob(".claude/projects/*/memory")]
    for repository in list(home.rglob(".git")):
        written += [path for path in repository.parent.iterdir() if path != repository]
    for path in written:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def resident(process: subprocess.Popen) -> int:
    total = 0
    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        total = parent.memory_info().rss
        for child in parent.children(recursive=True):
            # Between fork and exec, a child shows its parent's memory as its own.
            if child.cmdline() != parent.cmdline():
                total += child.memory_info().rss
    return total


def peak_memory(home: Path) -> int:
    forget(home)
    process, peak = start(home, RECALLD, "once"), 0
    while process.poll() is None:
        peak = max(peak, resident(process))
        time.sleep(0.02)
    return peak


def under_daemon(home: Path) -> dict[str, float]:
    """Let the daemon do the first read, while `recalld status` is asked twice a second."""
    forget(home)
    brief, briefed = latest_project(home) / ".amp/remember/BRIEF.md", math.inf
    started, daemon, peak, waits = time.time(), start(home, RECALLD, "run"), 0, []
    try:
        while daemon.poll() is None:
            began = time.perf_counter()
            status = status_of(home)
            if status or waits:
                waits.append(time.perf_counter() - began if status else math.inf)
            peak = max(peak, resident(daemon))
            if briefed == math.inf and brief.exists():
                briefed = brief.stat().st_mtime - started
            if status and status["last_run"]:
                break
            time.sleep(0.5)
        whole = time.time() - started
        time.sleep(5)
        return {
            "daemon_seconds": round(whole, 1),
            "latest_brief_seconds": round(briefed, 1),
            "status_calls": len(waits),
            "slowest_status_seconds": round(max(waits), 2),
            "daemon_peak_mib": round(peak / MIB),
            "daemon_after_mib": round(resident(daemon) / MIB),
        }
    finally:
        daemon.terminate()
        daemon.wait()


def latest_project(home: Path) -> Path:
    """Where the conversation of the newest log took place."""
    return Path(directory_of(max(home.rglob("*.jsonl"), key=os.path.getmtime).read_bytes()))


def measure(home: Path, rounds: int) -> dict[str, float]:
    decoding, reading = [], []
    for _ in range(rounds):
        forget(home)
        decoding.append(timed(home, sys.executable, "-c", DECODE_EVERY_LINE))
        reading.append(timed(home, RECALLD, "once"))
    ratios = [ours[0] / theirs[0] for ours, theirs in zip(reading, decoding, strict=True)]
    return {
        "orjson_seconds": round(statistics.median(wall for wall, _ in decoding), 2),
        "recalld_seconds": round(statistics.median(wall for wall, _ in reading), 2),
        "recalld_cpu_seconds": round(statistics.median(cpu for _, cpu in reading), 2),
        "ratio": round(statistics.median(ratios), 2),
        "peak_mib": round(peak_memory(home) / MIB),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("source", type=Path, help="a home that holds Claude Code or Codex logs")
    parser.add_argument("--gigabytes", type=float, default=1)
    parser.add_argument("--logs", type=int, default=0, help="cut logs short to have this many")
    parser.add_argument("--rounds", type=int, default=5, help="of `recalld once`; may be 0")
    parser.add_argument("--daemon", action="store_true", help="also read under `recalld run`")
    parser.add_argument("--catalogue", type=int, default=1, help="times the bundled lessons")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        logs = build(args.source, home, int(args.gigabytes * 1e9), args.logs)
        size = sum(log.stat().st_size for log in logs)
        if args.catalogue > 1:
            enlarge(home, args.catalogue)
        subprocess.run(["sync"], check=True)  # or the writing would go on during the rounds
        figures = {"gigabytes": round(size / 1e9, 2), "logs": len(logs)}
        figures |= measure(home, args.rounds) if args.rounds else {}
        print(json.dumps(figures | (under_daemon(home) if args.daemon else {})))


if __name__ == "__main__":
    main()
