"""What a hook, a permission rule, a protected branch or an ignore rule will not allow.

These lines only ever say not to. What an agent runs after a refusal may be a way round it, so it
is never read.
"""

import re

from recalld.detect.traps.line import Line
from recalld.detect.traps.trap import Trap, head, slot_of
from recalld.text import shell
from recalld.text.shell import Command

# A client's refusal is the whole result. Further in, the same words are some program's output.
_START = r"\s*(?:<tool_use_error>|Error: |Script error:\s)?"
_BY_HOOK = re.compile(
    _START + r"(?:(?:Hook )?PreToolUse:\w+ (?:hook )?(?:blocking error|error|denied|blocked)"
    r"|\w+ operation blocked by hook|(?:Command|Tool call) blocked by \w+ hook"
    r"|Tool execution blocked|\W{0,4}(?i:blocked)\b)(?::?[\s-]*\[[^\n]{0,300}?\]:)?"
)
_BY_RULE = re.compile(
    _START + r"(?:Permission to use \w+ with command |Tool execution denied by policy"
    r"|The user has specified a rule which prevents)"
)
_SLEEP = re.compile(_START + r"Blocked: (?:standalone )?sleep \d")
_OWN_GUARD = re.compile(r"The user enforces|\brecalld\b")
_PROTECTED = re.compile(r"GH006|GH013(?s:.*)through a pull request|push code to protected branch")
_IGNORED = re.compile(r"paths are ignored by one of your \.gitignore files:\n((?:.+\n?){1,20})")
_INCIDENTAL = frozenset({"cd", "echo", "printf", "true", "pwd", "export", "done", "fi", "for"})
_FILTER = re.compile(r"head|tail|wc|sort|tee|grep|jq|cat")
# What is refused is often a command in one of these forms only.
_MARKED = re.compile(r"--(?:force\S*|no-verify|hard|amend|admin|all)|-(?:rf|fr|f|A|D)")


def refusal(line: Line, output: str) -> Trap | None:
    if _SLEEP.match(output):
        # Nothing disproves it, since the same command is allowed in the background.
        return Trap("sleep") if any(words[0] == "sleep" for words in line.commands) else None
    if hook := _BY_HOOK.match(output):
        reason = output[hook.end() :].replace(line.text, "")
        kind, slot = "hook", "" if _OWN_GUARD.search(output) else _refused(line, reason)
    elif _BY_RULE.match(output):
        kind, slot = "denied", _refused(line, "")
    else:
        return None
    return Trap(kind, slot, tried=f"allowed {slot}") if slot else None


def protected_branch(line: Line, output: str) -> Trap | None:
    pushes = [words for words in line.commands if head(words) == ["git", "push"]]
    if not pushes or not _PROTECTED.search(output):
        return None
    named = " ".join(gist(pushes[0]))
    return Trap("protected", tried=named if named.endswith((" main", " master")) else "")


def ignored_path(line: Line, output: str) -> Trap | None:
    listed = match[1].splitlines() if (match := _IGNORED.search(output)) else []
    for word in (word for command in line.commands for word in added_paths(command)):
        for path in listed:
            if path and f"/{path}/" in f"/{word}/":
                return Trap("ignored", tried=f"added {word}", instead=slot_of(path))
    # The path may lie beyond the part of the command that was kept.
    adds = any(head(command) == ["git", "add"] for command in line.commands)
    return Trap("ignored") if listed and adds else None


def added_paths(command: Command) -> list[str]:
    """What a `git add` that heeds the ignore rules is given, through a proxy too."""
    if "git" not in command[:2] or "-f" in command or "--force" in command:
        return []
    words = shell.operands(command[command.index("git") + 1 :])
    return words[1:] if words[:1] == ["add"] else []


def gist(command: Command) -> list[str]:
    """A command's name, with the word that a hook is most likely to object to."""
    name = head([command[0].rpartition("/")[2], *command[1:]])
    for word in command:
        if word[:1] == "-" and _MARKED.fullmatch(word):
            return [*name, word]
    words = shell.operands(command[1:]) if name == ["git", "push"] else []
    return ["git", *words[:3]] if words[2:3] in (["main"], ["master"]) else name


def _refused(line: Line, reason: str) -> str:
    """The command that the reason names, or else the only one that there is."""
    commands = [run.outer for run in line.runs if run.outer[0] not in _INCIDENTAL]
    leading = commands[:1] + [words for words in commands[1:] if not _FILTER.fullmatch(words[0])]
    for suspects in (
        [words for words in commands if _mentions(reason, " ".join(head(words)))],
        [words for words in commands if _mentions(reason, head(words)[-1])],
        leading,
    ):
        if len({tuple(gist(words)) for words in suspects}) == 1:
            return slot_of(*gist(suspects[0]))
    return ""


def _mentions(reason: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", reason))
