"""One fall into a trap, and the names that may describe it."""

import re
from dataclasses import dataclass
from itertools import pairwise

from recalld.masking import mask
from recalld.text import shell
from recalld.text.shell import Command
from recalld.text.tokens import word_set

WITHOUT = "-"  # as `instead`: it worked once the faulty part was left out


@dataclass(frozen=True, slots=True)
class Trap:
    kind: str
    slot: str = ""  # names from the agent's command. Falls with one kind and slot are one trap.
    tried: str = ""  # the proof that would show it gone, if any can
    instead: str = ""  # names from the command that worked, or the path that git ignores
    sure: bool = True  # otherwise it may be a typo, until a later call shows the cause

    @property
    def lesson(self) -> str:
        return f"trap-{self.kind}:{self.slot}" if self.slot else f"trap-{self.kind}"


def kind_and_slot(lesson: str) -> tuple[str, str]:
    kind, _, slot = lesson.removeprefix("trap-").partition(":")
    return kind, slot


# Their first operand is data, never a subcommand, and they are the same in every project.
UTILITIES = word_set("""
    grep egrep fgrep ugrep sed gsed awk gawk find gfind date gdate stat gstat timeout gtimeout rg fd
    jq yq ls cat head tail wc sort uniq cut tr du df ps cp mv rm ln mkdir mktemp touch chmod diff
    tar xargs readlink realpath base64 echo printf sleep curl wget kill pkill pgrep lsof netstat
    tree which test file tee env nc cd pwd export source declare read true false top split paste
    seq ping unzip patch
""")
# They run what the project's own manifest defines.
SCRIPT_RUNNERS = word_set("npm pnpm yarn bun deno make just task mise composer rake turbo nx")
PYTHON = re.compile(r"python[\d.]*")

_NAME = re.compile(r"[\w.~/+-][\w.~/:+-]{0,47}", re.ASCII)
_SUBCOMMAND = re.compile(r"[a-z][a-z0-9:_-]*")
_OPTION = re.compile(r"--?[A-Za-z]")
_INTERPRETER = re.compile(r"python[\d.]*|node|ruby|perl|php|tsx|(?:ba|z)?sh")
_TWO_LEVELS = re.compile(
    r"(?:gh|glab|aws|az|gcloud) (?!api$).*|(?:npm|pnpm|yarn|bun|mise) run"
    r"|git (?:stash|worktree|remote|submodule)"
    r"|docker (?:compose|image|buildx)|go (?:mod|tool)|uv (?:pip|tool)|deno task"
)


def slot_of(*words: str) -> str:
    """The words joined, or nothing unless they are a few short names, none of them a secret."""
    slot = " ".join(words)
    is_plain = len(words) <= 5 and len(slot) <= 60 and all(map(_NAME.fullmatch, words))
    return slot if is_plain and mask(slot) == slot else ""


def subcommands(command: Command) -> list[str]:
    """The leading operands that may name subcommands."""
    if command[0] in UTILITIES:
        return []
    found = []
    for word in shell.operands(command[1:])[:3]:
        if not _SUBCOMMAND.fullmatch(word):
            break
        found.append(word)
    return found


def head(command: Command) -> list[str]:
    """What a person would call a command: `git show`, `gh pr view`, `npm run lint`, `grep`."""
    program = command[0]
    if _INTERPRETER.fullmatch(program):
        return [program, *(word for word in command[1:2] if not word.startswith("-"))]
    words = [program, *subcommands(command)]
    return words[: 3 if words[2:] and _TWO_LEVELS.fullmatch(f"{program} {words[1]}") else 2]


def options(command: Command) -> list[str]:
    """Its options, without their values."""
    return [word.partition("=")[0] for word in command[1:] if _OPTION.match(word)]


def with_option(command: Command, option: str) -> list[str]:
    """An option after the command that it is given to: `git show --stat`, but `git -C`."""
    ends = (end for end, word in enumerate(command) if end and _gives(word, option))
    return [*head(command[: next(ends, len(command))]), option]


def has_option(command: Command, option: str) -> bool:
    return any(_gives(word, option) for word in command[1:])


def _gives(word: str, option: str) -> bool:
    """Also where a one-letter option is run together with others."""
    if not _OPTION.match(word):
        return False
    given = word.partition("=")[0]
    return given == option or (len(option) == 2 and given[1] != "-" and option[1] in given[1:6])


def json_fields(command: Command) -> list[str]:
    """The fields that `gh --json` is asked for."""
    return [name for a, b in pairwise(command) if a == "--json" for name in b.split(",")]
