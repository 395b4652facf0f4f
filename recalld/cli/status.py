"""`recalld status`. Standard library only, so that it starts fast enough for a shell prompt."""

import json
import sys
import time
from collections.abc import Iterator
from typing import Any

from recalld.daemon import protocol
from recalld.paths import Paths

TIMEOUT_SECONDS = 30


def show(*, as_json: bool) -> None:
    paths = Paths()
    try:
        status = protocol.request(paths.socket, "status", timeout=TIMEOUT_SECONDS)
    except protocol.NotRunningError:
        if as_json:
            print(json.dumps({"running": False}))
        raise
    if as_json:
        print(json.dumps(status, indent=2))
    else:
        sys.stdout.write(render(status, paths, time.time()))


def render(status: dict[str, Any], paths: Paths, now: float) -> str:
    lines = [f"recalld {status['version']} is {_activity(status)} (pid {status['pid']})", ""]
    for label, values in _rows(status, paths, now):
        lines += [f"{'' if n else label:<10}{value}" for n, value in enumerate(values)]
    for problem in status["problems"]:
        subject = paths.abbreviate(problem["subject"]) if problem["subject"] else "recalld"
        lines += ["", f"  {subject}", f"    {problem['cause']}", f"    Fix: {problem['fix']}"]
    return "".join(f"{printable_line(line)}\n" for line in lines)


def printable_line(text: str) -> str:
    """A file's name may hold terminal escapes, or bytes that are not UTF-8."""
    return "".join(char if char.isprintable() else " " for char in text)


def _activity(status: dict[str, Any]) -> str:
    if status["state"] == "paused":
        return "paused until `recalld resume`"
    if reading := status["progress"]:
        done, total = reading["done"], reading["total"]
        return f"running, reading logs: {done / total:.0%} of {total / 1e6:,.1f} MB"
    doing = {"reading": "reading logs", "settling": "waiting for new turns to settle"}
    return f"running, {doing.get(status['state'], status['state'])}"


def _rows(status: dict[str, Any], paths: Paths, now: float) -> Iterator[tuple[str, list[str]]]:
    yield "Roots", [_root(root, paths) for root in status["roots"]] or ["none found"]
    if logs := status["logs"]:
        yield "Logs", [_logs(agent, found) for agent, found in logs.items()]
    if counts := status["counts"]:
        read = (
            f"{_count(counts['turns'], 'turn')} ({counts['friction']:,} with friction)"
            f" in {_count(counts['conversations'], 'conversation')}"
            f" and {_count(counts['projects'], 'project')}"
        )
        yield "Read", [read]
        rules = [f"{number} {name}" for name, number in counts["rules"].items() if number]
        yield "Rules", [", ".join(rules) or "none yet"]
    yield "Last run", [_moment(status["last_run"], now)]
    yield "Next run", ["after resuming" if status["paused"] else _moment(status["next_run"], now)]
    if status["spending"]:
        yield "Model", list(_spending(status["spending"], now))
    yield "Problems", [str(len(status["problems"]) or "none")]


def _root(root: dict[str, Any], paths: Paths) -> str:
    how = "watched" if root["watching"] else "scanned"
    return f"{paths.abbreviate(root['path'])} ({root['agent'] or 'any format'}, {how})"


def _logs(agent: str, found: dict[str, int]) -> str:
    flaws = [
        f", {_count(found[f'{fate}_lines'], 'line')} {fate}"
        for fate in ("skipped", "repaired")
        if found[f"{fate}_lines"]
    ]
    return f"{agent}: {_count(found['logs'], 'log')}{''.join(flaws)}"


def _spending(spending: dict[str, Any], now: float) -> Iterator[str]:
    if spending["backend"] == "none":
        yield "none, so nothing leaves this machine"
        return
    used, cap = spending["tokens_today"], spending["daily_tokens"]
    yield f"{spending['backend']}: {used:,} of {cap:,} tokens used today"
    waiting = (
        _count(spending["turns_waiting"], "turn"),
        _count(spending["rules_waiting"], "rule"),
        _count(spending["stashes_waiting"], "stash", "stashes"),
    )
    yield f"waiting: {', '.join(waiting)}"
    if spending["paused_until"]:
        yield f"next try: {_moment(spending['paused_until'], now)}"


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def _moment(at: float | None, now: float) -> str:
    if at is None:
        return "never"
    seconds = abs(at - now)
    units = (("d", 86_400), ("h", 3_600), ("min", 60), ("s", 1))
    span = next((f"{seconds / size:.0f} {unit}" for unit, size in units if seconds >= size), "")
    relative = "now" if not span else f"{span} ago" if at < now else f"in {span}"
    return f"{time.strftime('%Y-%m-%d %H:%M', time.localtime(at))} ({relative})"
