"""What the calls after a failure show: what works instead, or that the shell had drifted."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import pairwise

from recalld.detect.traps.line import Line, Run
from recalld.detect.traps.places import relative_paths
from recalld.detect.traps.setups import INSTALL
from recalld.detect.traps.trap import (
    PYTHON,
    SCRIPT_RUNNERS,
    UTILITIES,
    WITHOUT,
    Trap,
    has_option,
    head,
    json_fields,
    options,
    slot_of,
)
from recalld.model import Call
from recalld.text import shell
from recalld.text.shell import Command

_STAND_INS = {
    "rg": "grep",
    "fd": "find|fdfind",
    "python": "py",
    "pip": "uv pip",
    "pip3": "uv pip",
    "docker-compose": "docker compose",
    "docker": "podman",
    "wget": "curl",
    "md5sum": "md5",
    "sha256sum": "shasum",
    "ss": "lsof|netstat",
    "netstat": "lsof|ss",
    "terraform": "tofu",
}
# No remedy may bring in one of these: it would turn a line into a permission.
_RISKY = re.compile(
    r"(?i)sudo|doas|force|verify|skip|ignore|insecure|unsafe|danger|allow|admin|bypass|break|hard"
    r"|yes|trust|no-|push|merge$|deploy|publish|release|delete|remove|destroy|drop|reset|clean"
    r"|prune|kill|fix|write|^(?:rm|su|-[fyknD]|-rf)$"
)
_ACTIVATION = re.compile(r"(?:source|\.) \S*(?:activate|env)|(?:conda|mamba) activate \S+")


def remedy(trap: Trap, failed: Call, later: Call) -> Trap | None:
    """The trap as a later call explains it, or None if that call has no bearing on it."""
    if later.failed:
        return None
    if trap.kind == "drift":
        return replace(trap, sure=True) if _is_redone(Line(failed), Line(later)) else None
    before, after = Line(failed), Line(later, decisive_only=True)
    if trap.kind in ("script", "no-project") and (moved := _elsewhere(trap, before, after)):
        return moved
    if trap.kind == "needs-program":
        installs = any(re.match(INSTALL, " ".join(words)) for words in Line(later).commands)
        return Trap("packages", tried=f"plain {trap.slot}") if installs else None
    known = trap.slot.split()
    for words in _REMEDIES[trap.kind](known, before, after) if trap.kind in _REMEDIES else ():
        is_safe = not any(_RISKY.search(word) for word in words if word not in known)
        names = [word for word in words if word != "&&"]
        if is_safe and words != known and slot_of(*names):
            return replace(trap, instead=" ".join(words))
    return None


def _other_program(slot: list[str], before: Line, after: Line) -> Iterator[list[str]]:
    (name,) = slot
    failed = next((run for run in before.runs if any(w[0] == name for w in run.layers)), None)
    if failed is None:
        return
    arguments = next(list(words[1:]) for words in failed.layers if words[0] == name)
    twin = re.compile(rf"(?:\S*/)?g?{re.escape(name)}[\d.]*|{_STAND_INS.get(name, '(?!)')}")
    for run in after.runs:
        words = list(run.outer)
        if words[0] == name:
            yield from _activated(after, name)
        elif twin.fullmatch(" ".join(words[:2])):
            yield words[:2]
        elif start := next((list(w) for w in run.layers if twin.fullmatch(w[0])), None):
            yield _launcher(run, start)
        elif len(failed.layers) > 1 and head(run.outer) == head(failed.layers[1]):
            yield [WITHOUT]
        elif arguments and words[1:] == arguments and words[0] not in UTILITIES:
            yield words[:1]


def _other_python(slot: list[str], before: Line, after: Line) -> Iterator[list[str]]:
    python, module = slot
    if module not in after.text:
        return
    for run in after.runs:
        if run.outer[0] == python:
            yield from _activated(after, python)
            continue
        for command in run.layers:
            if PYTHON.fullmatch(name := command[0].rpartition("/")[2]) or name == module:
                yield _launcher(run, command)
                break


def _launcher(run: Run, command: Command) -> list[str]:
    """The words of a run up to the program of one of its layers: `uv run pytest`."""
    start = next((w for w in run.layers if w[0] not in ("timeout", "time", "xargs")), command)
    return list(start[: max(len(start) - len(command), 0) + 1])


def _activated(line: Line, program: str) -> Iterator[list[str]]:
    for command in line.commands:
        if _ACTIVATION.fullmatch(" ".join(command)):
            yield [*command, "&&", program]


def _other_option(slot: list[str], before: Line, after: Line) -> Iterator[list[str]]:
    *name, option = slot
    failed = next((w for w in before.commands if head(w) == name and has_option(w, option)), [])
    for command in after.commands if failed else ():
        if command[0] == f"g{name[0]}" and has_option(command, option):
            yield [command[0], option]
        elif head(command) == name and not has_option(command, option):
            added = [given for given in options(command) if given not in options(failed)]
            is_same_job = set(shell.operands(failed[1:])) <= set(command)
            # One that takes a value would mislead without it.
            if is_same_job and len(added) == 1 and _is_switch(command, *added):
                yield [*name, *added]


def _is_switch(command: Command, option: str) -> bool:
    return any(a == option and b.startswith("-") for a, b in pairwise([*command, "-"]))


def _other_subcommand(slot: list[str], before: Line, after: Line) -> Iterator[list[str]]:
    failed = next((w for w in before.commands if w[0] == slot[0] and slot[-1] in w), [])
    rest = list(failed[failed.index(slot[-1]) + 1 :]) if failed else []
    for run in after.runs:
        words = list(run.outer)
        if words[0] in (slot[-1], "-".join(slot)):  # `docker-compose` for `docker compose`
            yield words[:1]
        elif rest and words[-len(rest) :] == rest and words[0] == slot[0]:
            yield words[: -len(rest)]


def _other_field(slot: list[str], before: Line, after: Line) -> Iterator[list[str]]:
    *name, _, field = slot
    asked = {field for command in before.commands for field in json_fields(command)}
    for command in after.commands:
        if head(command) == name and field not in (fields := json_fields(command)):
            yield from ([other] for other in fields if other.startswith(field))
            if len(added := [other for other in fields if other not in asked]) == 1:
                yield added


def _other_script(slot: list[str], before: Line, after: Line) -> Iterator[list[str]]:
    script = slot[-1]
    for run in after.runs:
        name = head(run.inner)
        if name[0] in SCRIPT_RUNNERS and name != slot:
            is_alike = script in name[-1] or SequenceMatcher(None, script, name[-1]).ratio() > 0.7
            if is_alike and run.directory == before.directory and not options(run.inner):
                yield name
        elif name[0] == "tsc" and re.fullmatch(r"type.?check|check.?types|tsc", script):
            yield [*_launcher(run, run.inner), *(w for w in run.inner if w == "--noEmit")]


def _elsewhere(trap: Trap, before: Line, after: Line) -> Trap | None:
    """The same command, in another directory."""
    tool = trap.slot.partition(" ")[0]
    failed = {tuple(head(run.outer)): run for run in before.runs if run.outer[0] == tool}
    for run in after.runs:
        first = failed.get(tuple(head(run.outer)))
        if first and run.directory.startswith(f"{first.directory}/"):
            below = run.directory.removeprefix(f"{before.directory}/")
            return replace(trap, instead=f"{slot_of(below)}/" if slot_of(below) else "")
        if first and (run.directory != first.directory or after.text.startswith("cd /")):
            return Trap("drift")
    return None


def _is_redone(before: Line, after: Line) -> bool:
    """Whether the agent went on to do the same from another place."""
    paths = relative_paths(before)
    if len(before.runs) > 1 and before.runs[0].outer[0] == "cd":
        paths = list(before.runs[0].outer[1:2])
        if before.runs[1].outer in [run.outer for run in after.runs if run.outer[0] != "pwd"][:1]:
            return True
    words = [word for command in after.commands for word in command]
    has_moved = any(run.directory != before.directory for run in after.runs) or "cd" in words
    return any(
        word.endswith(f"/{path}") or path.endswith(f"/{word}") or (has_moved and word == path)
        for word in words
        for path in paths
    )


_REMEDIES: dict[str, Callable[[list[str], Line, Line], Iterator[list[str]]]] = {
    "missing": _other_program,
    "module": _other_python,
    "option": _other_option,
    "subcommand": _other_subcommand,
    "field": _other_field,
    "script": _other_script,
}
