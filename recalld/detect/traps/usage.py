"""A program that is not there, or that has no such option, subcommand, field, script or module."""

import re
from collections.abc import Iterator

from recalld.detect.traps.line import Line
from recalld.detect.traps.trap import (
    PYTHON,
    SCRIPT_RUNNERS,
    Trap,
    has_option,
    head,
    json_fields,
    slot_of,
    subcommands,
    with_option,
)
from recalld.text import shell
from recalld.text.shell import Command

_QUOTE = "['\"`‘’“”]?"
_WORD = r"([\w.+][\w.:+-]{0,47}+)"


class _Error:
    """The ways in which programs report one mistake. `§` stands for a name, perhaps in quotes.

    Each way holds one of the `signs`, which are far quicker to look for.
    """

    def __init__(self, *ways: str, signs: tuple[str, ...]) -> None:
        self._pattern = "(?im)" + "|".join(ways).replace("§", _QUOTE + _WORD + _QUOTE)
        self._signs = signs

    def names_in(self, output: str) -> Iterator[str]:
        if any(map(output.lower().__contains__, self._signs)):
            for match in re.finditer(self._pattern, output):
                yield next(name for name in match.groups() if name).rstrip(".:")


_NOT_FOUND = _Error(
    r"(?:^|: )([\w.+-]{1,48}): (?:command )?not found$",  # bash, dash, sudo, pyenv
    r"command not found: §$",  # zsh
    r"^(?:\S{0,40}/)?(?:env|xargs|nohup|make(?:\[\d\])?): ['‘]?([\w.+-]{1,48})['’]?: No such file",
    r"failed to run command §: No such file",
    r"^fish: Unknown command: §",
    r"§ is not recognized as (?:an internal|the name|a name)",
    r"^(Python) was not found; run without",
    r"No version is set for (?:command|shim:) §",
    signs=("not found", "no such file", "unknown command", "not recognized", "no version"),
)
# No machine lacks these. The agent has spoilt its own PATH.
_ALWAYS_THERE = re.compile(r"ls|cat|head|tail|grep|sed|awk|wc|tr|cut|sort|rm|mkdir|\w+name|find")
_BAD_OPTION = _Error(
    r"(?:(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|bad|no such)"
    r" (?:shorthand |command.line |global )?(?:option|flag|argument|switch)s?(?: found)?"
    r"|flag provided but not defined|found argument|unknown predicate):? (?:-- )?"
    rf"{_QUOTE}(-{{0,2}}[A-Za-z][\w-]{{0,40}})",
    r": (-[\w-]{1,40}): (?:unknown primary|(?:invalid|unknown) option)",
    signs=("option", "flag", "argument", "switch", "unknown pr"),
)
_BAD_SUBCOMMAND = _Error(
    r"(?:unknown|unrecogni[sz]ed|invalid|no such) (?:sub)?command:? (?:docker )?§",
    r"§ is not a \w{1,20} command",
    r"invalid choice: §",
    r"^go ([a-z]{1,20}): unknown command",
    signs=("command", "invalid choice"),
)
_BAD_FIELD = _Error("Unknown JSON field: §", signs=("json field",))
_NO_SCRIPT = _Error(
    r"Missing script: §",
    r"(?:Script|Task) not found:? §",
    r"(?:Command|Task) §,? (?:not found|does not exist)",
    r"Couldn't find a script named §",
    r"None of the selected packages has a §",
    r"No rule to make target §\.? +Stop",  # one that is `needed by` another is a broken build
    r"Justfile does not contain recipes? §",
    r"no task (?://:)?§ found",
    r"Could not find task §",
    r"know how to build task §",
    signs=("script", "task", "command", "selected packages", "no rule", "justfile"),
)
_NO_MODULE = _Error("No module named §", signs=("no module",))
_BSD_SED = re.compile(r'(?m)^sed: (?:\d+: "[^\n]{1,80}": |-I or -i may not)')
_GNU_SED = re.compile(r"(?m)^sed: can't read (?::|s[/|#]|/|\d)")


def missing_program(line: Line, output: str) -> Trap | None:
    names = [name for name in _NOT_FOUND.names_in(output) if not _ALWAYS_THERE.fullmatch(name)]
    programs = {command[0] for command in line.commands}
    for name in names:
        name = "python" if name == "Python" else name
        if name in programs and slot_of(name):
            return Trap("missing", name, tried=f"found {name}")
    # A long output that holds the phrase is more likely a test's.
    if names and (len(output) < 400 or re.search(r"(?i)(?:code|error|status):? 127\b", output)):
        scripts = [run for run in line.runs if run.inner[0] in SCRIPT_RUNNERS]
        if len(scripts) == 1 and (slot := slot_of(*head(scripts[0].inner))):
            return Trap("needs-program", slot, tried=slot)
    return None


def missing_module(line: Line, output: str) -> Trap | None:
    for name in _NO_MODULE.names_in(output):
        for run in line.runs:
            python = run.outer[0]
            is_asked_for = PYTHON.fullmatch(python) and name in modules(line, run.outer)
            if is_asked_for and not line.changes_path and (slot := slot_of(python, name)):
                return Trap("module", slot, tried=f"{python} imports {name}")
    return None


def modules(line: Line, python: Command) -> list[str]:
    """The modules that a call of Python runs, or imports in code on the command line."""
    if "-m" in python[1:2]:
        return list(python[2:3])
    imports = re.findall(r"(?m)(?:^|[\"';] ?)(?:import|from) (\w+(?:, ?\w+)*)", line.text)
    return [name.strip() for names in imports for name in names.split(",")]


def missing_script(line: Line, output: str) -> Trap | None:
    for name in _NO_SCRIPT.names_in(output):
        for run in line.runs:
            program, words = run.inner[0], shell.operands(run.inner[1:])
            if program in SCRIPT_RUNNERS and name in words and "exec" not in words:
                slot = slot_of(program, *(word for word in words[:1] if word != name), name)
                # A script that one package of a workspace lacks may well be in the others.
                if slot and not is_filtered(run.inner):
                    return Trap("script", slot, tried=f"{slot} in {run.directory}")
    return None


def is_filtered(command: Command) -> bool:
    return any(has_option(command, option) for option in ("--filter", "--workspace", "-F", "-w"))


def bad_option(line: Line, output: str) -> Trap | None:
    for name in _BAD_OPTION.names_in(output):
        bare = name.lstrip("-")
        # Parsers differ in how many dashes they show.
        for option in (f"-{bare}",) if len(bare) == 1 else (f"--{bare}", f"-{bare}"):
            owner = _blamed(
                [
                    having[-1]
                    for run in line.runs
                    if (having := [words for words in run.layers if has_option(words, option)])
                ],
                output,
            )
            if owner and (slot := slot_of(*with_option(owner, option))):
                return Trap("option", slot, tried=slot)
    return None


def bad_subcommand(line: Line, output: str) -> Trap | None:
    for name in _BAD_SUBCOMMAND.names_in(output):
        owner = _blamed([words for words in line.commands if name in subcommands(words)], output)
        if owner:
            path = subcommands(owner)
            if slot := slot_of(owner[0], *path[: path.index(name) + 1]):
                return Trap("subcommand", slot, tried=slot)
    return None


def bad_field(line: Line, output: str) -> Trap | None:
    for name in _BAD_FIELD.names_in(output):
        owner = _blamed([words for words in line.commands if name in json_fields(words)], output)
        if owner and (slot := slot_of(*head(owner), "--json", name)):
            return Trap("field", slot, tried=slot)
    return None


def other_sed(line: Line, output: str) -> Trap | None:
    """BSD's `sed -i` takes the next word for a suffix, and GNU's does not."""
    for command in line.commands:
        style = sed_style(command)
        if style == "gnu sed" and _BSD_SED.search(output):
            return Trap("bsd-sed", tried=style)
        if style == "bsd sed" and _GNU_SED.search(output):
            return Trap("gnu-sed", tried=style)
    return None


def sed_style(command: Command) -> str:
    """Which `sed` an edit in place was written for."""
    if command[0] != "sed" or "-i" not in command[:-1]:
        return ""
    return "gnu sed" if command[command.index("-i") + 1] else "bsd sed"


def _blamed(suspects: list[Command], output: str) -> Command | None:
    """The one command that can be meant. Of several, it is the one that the error names."""
    if len({tuple(head(command)) for command in suspects}) > 1:
        suspects = [
            command
            for command in suspects
            if re.search(rf"(?im)^(?:usage: +)?{re.escape(command[0])}\b", output)
        ]
    return suspects[0] if len({tuple(head(command)) for command in suspects}) == 1 else None
