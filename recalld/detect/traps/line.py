"""A call's command line, parsed once for all the questions that are asked of it."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from recalld.model import Call
from recalld.text import shell
from recalld.text.shell import Command

_MAYBE_CUT = 900  # a reader keeps only the start of a long line, and its end decides its status
_DIRECTORY_OPTIONS = frozenset({"-C", "--prefix", "--dir", "--cwd", "--directory"})
_SETS_PATH = re.compile(r"\bPATH=")
_ACTIVATORS = frozenset(
    {("source",), (".",), ("eval",), ("nvm", "use"), ("fnm", "use")}
    | {("conda", "activate"), ("mamba", "activate")}
)


class Run(NamedTuple):
    """One simple command."""

    layers: tuple[Command, ...]  # as typed, and then what each wrapper runs
    directory: str  # after the `cd`s before it, and its own options
    decisive: bool  # it has succeeded if the line did

    @property
    def outer(self) -> Command:
        return self.layers[0]

    @property
    def inner(self) -> Command:
        return self.layers[-1]


class Line:
    def __init__(self, call: Call, *, decisive_only: bool = False) -> None:
        self.text = call.command
        self.directory = call.directory
        self.runs = [run for run in _runs(call) if run.decisive or not decisive_only]

    @property
    def commands(self) -> list[Command]:
        return [command for run in self.runs for command in run.layers]

    @property
    def changes_path(self) -> bool:
        """Whether it sets up an environment, in which other programs may be found."""
        if "PATH=" in self.text and _SETS_PATH.search(self.text):
            return True
        return any(run.outer[:length] in _ACTIVATORS for run in self.runs for length in (1, 2))


def _runs(call: Call) -> Iterator[Run]:
    steps = shell.steps(call.command)
    decisive = {*map(id, shell.decisive(steps) if len(call.command) < _MAYBE_CUT else ())}
    here = call.directory
    for step, _ in steps:
        if layers := tuple(map(tuple, shell.layers(step))):
            yield Run(layers, _named_by(step, here), id(step) in decisive)
            if layers[0][0] == "cd":
                here = _moved(here, layers[0][1:2])


def _named_by(step: Command, directory: str) -> str:
    if _DIRECTORY_OPTIONS.isdisjoint(step):
        return directory
    named = [path for option, path in pairwise(step) if option in _DIRECTORY_OPTIONS]
    return _moved(directory, named)


def _moved(directory: str, paths: Command) -> str:
    # What only the shell can resolve is kept apart from the project, like an absolute path.
    paths = [f"/{path}" if re.match(r"[~$-]|\w:", path) else path for path in paths]
    return posixpath.normpath(posixpath.join(directory, *paths)) if paths else directory
