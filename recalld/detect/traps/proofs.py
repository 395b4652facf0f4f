"""What a successful call proves to work, in the terms of `Trap.tried`.

Logs are read in no fixed order, so a success may be met before the failures that it disproves.
Hence it is reduced to proofs without knowing any trap.
"""

import re
from functools import lru_cache

from recalld.detect.traps import refusals, usage
from recalld.detect.traps.line import Line, Run
from recalld.detect.traps.places import PROJECT_TOOL
from recalld.detect.traps.quirks import absent_quirks
from recalld.detect.traps.setups import SETUPS
from recalld.detect.traps.trap import (
    PYTHON,
    SCRIPT_RUNNERS,
    UTILITIES,
    head,
    json_fields,
    options,
    subcommands,
    with_option,
)
from recalld.model import Call
from recalld.text.shell import Command

_STEPS = re.compile(
    "|".join(f"(?P<{kind.replace('-', '_')}>{it.step})" for kind, it in SETUPS.items() if it.step)
)
_SAME_PATH = frozenset({"time", "timeout", "nice", "nohup", "xargs", "env", "exec"})


def proofs(call: Call) -> set[str]:
    if call.failed:
        return set()
    line = Line(call)
    found = set(absent_quirks(line))
    is_plain = not line.changes_path
    for run in line.runs:
        found |= _of_run(run, is_plain)
        if run.decisive and is_plain and PYTHON.fullmatch(python := run.outer[0]):
            found.update(f"{python} imports {name}" for name in usage.modules(line, run.outer))
    return found - {""}


def preparation(kind: str) -> str:
    """The proof that a tool was set up, after which it is no wonder that it works."""
    return f"prepared {kind}"


@lru_cache(maxsize=256)  # a session runs the same commands again and again
def _of_run(run: Run, is_plain: bool) -> frozenset[str]:
    found = {f"allowed {' '.join(refusals.gist(run.outer))}"}  # whatever became of the command
    is_on_same_path = is_plain
    for command in run.layers:
        if step := _STEPS.match(" ".join(command[:20])):
            found.add(preparation(str(step.lastgroup).replace("_", "-")))
        if not run.decisive:
            continue
        program, name = command[0], " ".join(head(command))
        found.update(_of_usage(command, name))
        needs_project = program in SCRIPT_RUNNERS or PROJECT_TOOL.fullmatch(program)
        if needs_project and not usage.is_filtered(command):
            found.add(f"{name} in {run.directory}")
        if is_on_same_path:
            found.update((f"found {program}", f"plain {name}"))
            is_on_same_path = program in _SAME_PATH
    return frozenset(found)


def _of_usage(command: Command, name: str) -> list[str]:
    path = [command[0], *subcommands(command)]
    found = [name, " ".join(refusals.gist(command)), usage.sed_style(command)]
    found += [" ".join(path[:length]) for length in range(2, len(path) + 1)]
    for option in options(command)[:8]:
        found.append(" ".join(with_option(command, option)))
        if name in UTILITIES and name != "find" and option[1] != "-":
            found += [f"{name} -{letter}" for letter in option[1:6]]
    if command[0] == "gh":
        found += [f"{name} --json {field}" for field in json_fields(command)]
    return found + [f"added {path}" for path in refusals.added_paths(command)]
