"""Which programs a shell command line runs, as far as reading it can tell.

This catches an agent's habits, and is no sandbox: a script or an alias hides what it runs.
"""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

Command = Sequence[str]

_LINE_LIMIT = 50_000
_WORD = r"""(?:[^\s();&|<>`'"\\]++|\\.|'[^']*+'|"(?:[^"\\]++|\\.)*+")++"""
_REDIRECTION = rf"(?:\d|&)?[<>]++&?[ \t]*+(?:{_WORD})?"
_PIECE = re.compile(
    rf"#[^\n]*|{_REDIRECTION}|(?P<operator>[();&|`\n])|(?P<word>{_WORD})", re.DOTALL
)
_QUOTED = re.compile(r"""\\(.)|'([^']*+)'|"((?:[^"\\]++|\\.)*+)["]""", re.DOTALL)
_ESCAPE_IN_QUOTES = re.compile(r'\\(?=["\\])(.)')
_ASSIGNMENT = re.compile(r"\w+=")
_HEREDOC = re.compile(r"(?<!<)<<-? ?['\"\\]?([A-Za-z_]\w*)")
_SHORT_OPTIONS = re.compile(r"-[A-Za-z]{1,5}")
_SHELLS = frozenset({"sh", "bash", "zsh", "dash"})
_KEYWORDS = frozenset({"if", "then", "else", "elif", "while", "until", "do", "!", "{"})
# Each runs the command that follows its own options, after the word that is given here.
_WRAPPERS = {
    **dict.fromkeys(("sudo", "env", "time", "timeout", "gtimeout", "nice", "nohup", "exec"), ""),
    **dict.fromkeys(("xargs", "npx", "bunx", "uvx"), ""),
    **dict.fromkeys(("uv", "poetry", "pdm", "pipenv"), "run"),
    **dict.fromkeys(("pnpm", "bundle"), "exec"),
}
_OPTIONS_WITH_A_VALUE = frozenset({"-C", "-c", "--prefix", "--filter", "--directory", "--with"})


def commands(line: str, depth: int = 0) -> Iterator[Command]:
    """The simple commands of a line, in order. A wrapped one comes with and without its wrapper."""
    for step, _ in steps(line):
        for program, *arguments in layers(step):
            words = [program.rpartition("/")[2], *arguments]
            yield words
            if depth < 2 and (script := script_of(words)):
                yield from commands(script, depth + 1)


def steps(line: str) -> list[tuple[Command, str]]:
    """The words of each simple command as typed, less quotes, and the operators that follow it."""
    found: list[tuple[Command, str]] = []
    words: list[str] = []
    operators = ""
    # Not shlex, which cannot tell a quoted `;` from an operator, and is ten times slower.
    for operator, word in _PIECE.findall(_without_heredocs(line[:_LINE_LIMIT])):
        if operator:
            operators += operator
        elif word:
            if words and operators:
                found.append((words, operators))
                words = []
            operators = ""
            is_quoted = '"' in word or "'" in word or "\\" in word
            words.append(_QUOTED.sub(_unquoted, word) if is_quoted else word)
    return [*found, (words, operators)] if words else found


def decisive(parts: Sequence[tuple[Command, str]]) -> list[Command]:
    """The steps of a line that have surely finished and succeeded, if the line did.

    That leaves out whatever is piped, sent to the background, or followed by `;` or `||`.
    """
    if not parts or parts[-1][1].strip(";\n)"):
        return []
    sure = [parts[-1][0]]
    for words, operators in reversed(parts[:-1]):
        match operators.strip("\n"):
            case "|" | "|&":
                continue
            case "&&" | "&&(" | ")&&":
                sure.append(words)
            case "" | ";":
                break
            case "||":
                sure.pop()  # it ran only if the step before it failed
                break
            case _:  # a substitution, whose status is lost
                return []
    return [words for words in reversed(sure) if words[0] not in _KEYWORDS]


def layers(step: Command) -> Iterator[Command]:
    """A step from its program on, and then each command that it wraps. Programs keep their path."""
    for _ in range(4):
        step = _program_first(step)
        if not step:
            break
        yield step
        if not (step := _unwrapped(step)):
            break


def matches(pattern: str, command: Command) -> bool:
    """Whether a command is the program and subcommands of a pattern, with all of its options.

    `git push --force` matches `git -C app push origin main --force`. Words may hold `*`.
    """
    program, *wanted = pattern.split()
    if not fnmatchcase(command[0], program.rpartition("/")[2]):
        return False
    options = [word for word in wanted if word.startswith("-")]
    subcommands = [word for word in wanted if not word.startswith("-")]
    given = operands(command[1:])
    return (
        len(given) >= len(subcommands)
        and all(map(fnmatchcase, given, subcommands))
        and all(_has_option(command[1:], option) for option in options)
    )


def _has_option(arguments: Command, option: str) -> bool:
    letters = "".join(word for word in arguments if _SHORT_OPTIONS.fullmatch(word))
    if _SHORT_OPTIONS.fullmatch(option):
        return set(option) <= set(letters)  # -rf is -fr, and -r -f
    return any(
        fnmatchcase(word, option) or fnmatchcase(word.partition("=")[0], option)
        for word in arguments
    )


def operands(arguments: Command) -> list[str]:
    """The arguments that are neither options nor their values."""
    if _OPTIONS_WITH_A_VALUE.isdisjoint(arguments):
        return [word for word in arguments if word[:1] != "-"]
    return [word for previous, word in pairwise(["", *arguments]) if _is_operand(previous, word)]


def _is_operand(previous: str, word: str) -> bool:
    return not word.startswith("-") and previous not in _OPTIONS_WITH_A_VALUE


def _without_heredocs(line: str) -> str:
    line = line.replace("\\\n", " ")
    if "<<" not in line:
        return line
    kept = []
    terminator = ""
    for row in line.split("\n"):
        if terminator:
            terminator = "" if row.strip() == terminator else terminator
        else:
            kept.append(row)
            terminator = opening[1] if (opening := _HEREDOC.search(row)) else ""
    return "\n".join(kept)


def _unquoted(part: re.Match[str]) -> str:
    escaped, single, double = part.groups("")
    return escaped or single or (_ESCAPE_IN_QUOTES.sub(r"\1", double) if "\\" in double else double)


def _program_first(words: Command) -> Command:
    for start, word in enumerate(words):
        if word not in _KEYWORDS and not ("=" in word and _ASSIGNMENT.match(word)):
            return words[start:]
    return []


def script_of(words: Command) -> str:
    """The text that `sh -c` is given, or "" for any other command."""
    pairs = pairwise(words if words[0] in _SHELLS else ())
    return next((text for option, text in pairs if re.fullmatch(r"-[a-z]*c", option)), "")


def _unwrapped(words: Command) -> list[str]:
    program = words[0].rpartition("/")[2]
    verb = "-m" if program.startswith("python") else _WRAPPERS.get(program)
    if verb is None or (verb and verb not in words[1:2]):
        return []
    rest = list(words[2 if verb else 1 :])
    for start, pair in enumerate(pairwise(["", *rest])):
        if _is_operand(*pair) and not pair[1][:1].isdigit():
            return rest[start:]
    return []
