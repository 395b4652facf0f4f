"""Reading Markdown, and adding to it.

Files are edited as lists of lines and never rendered again, so whatever is not understood stays
exactly as it was. The pre-write hook starts from here, so the parser is imported only when it is
needed: a file with no fence or comment in it is all prose.
"""

import re
from collections.abc import Iterator, Sequence

from recalld.text import lead_ins
from recalld.text.blocks import Block, parse, plain

MOST_CHARACTERS = 200_000  # read for statements; agents warn of, or cut, far shorter files

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
_RULE = re.compile(r" {0,3}-{3,}+\s*+$")
_ITEM = re.compile(r"(?:[-*+]|\d{1,3}[.)])[ \t\u00a0]+")
_KEY = re.compile(r"[\w\"'][\w \"'.-]*+:(?:\s|$)")


def blocks(text: str) -> list[Block]:
    """The blocks below any front matter."""
    lines = text.split("\n")
    return list(parse(lines, front_matter_end(lines))) if text.strip() else []


def statements(text: str) -> list[tuple[int, str]]:
    """The line number, from 1, and plain text of each item and paragraph of an instruction file.

    An item under a heading or lead-in such as "Never:" is given with that negation.
    """
    found: list[tuple[int, list[str]]] = []
    scope = lead_ins.Scope()
    item_depth = 0  # of the last statement, if it is an item that a paragraph may continue
    for block in blocks(text[:MOST_CHARACTERS]):
        said = plain(block.text).removeprefix("[ ] ").removeprefix("[x] ")
        if block.kind == "heading":
            scope.enter_section(block.level, said)
        elif block.kind == "paragraph" and block.depth == item_depth > 0:
            found[-1][1].append(said)
            continue
        elif block.kind in ("item", "paragraph", "quote"):
            said = scope.read(block, said)
            if re.search(r"\w", said) and not said.startswith("~~"):
                found.append((block.lines.start + 1, [said]))
                item_depth = block.depth if block.kind == "item" else 0
                continue
        item_depth = 0
    return [(number, " ".join(filter(None, parts))) for number, parts in found]


def fenced(lines: Sequence[str]) -> list[bool]:
    """For each line, whether it belongs to a fenced code block, the fences included."""
    code = [False] * len(lines)
    for block in _hidden(lines) if any(map(has_fence, lines)) else ():
        code[block.lines.start : block.lines.stop] = [block.kind == "code"] * len(block.lines)
    return code


def has_fence(line: str) -> bool:
    return "```" in line or "~~~" in line


def front_matter_end(lines: Sequence[str]) -> int:
    """The number of lines that front matter takes, its two rules included, or 0."""
    start = next((number for number, line in enumerate(lines) if line.strip()), len(lines))
    if start == len(lines) or lines[start].rstrip() != "---":
        return 0
    for end in range(start + 1, len(lines)):
        if lines[end].rstrip() in ("---", "..."):
            # A file may also open with a plain rule, and go on to its first entry.
            inside = (line for line in lines[start + 1 : end] if line.strip())
            first = next((line for line in inside if not line.startswith("# ")), None)
            return end + 1 if first is None or _KEY.match(first) else 0
    return 0


def prose(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The numbered lines outside front matter, code blocks and block comments."""
    hidden = {number for block in _hidden(lines) for number in block.lines}
    for number in range(front_matter_end(lines), len(lines)):
        if number not in hidden:
            yield number, lines[number].rstrip()


def heading(line: str) -> tuple[int, str]:
    """A heading's level and title. The level is 0 for any other line."""
    found = _HEADING.match(line)
    return (len(found[1]), found[2].strip()) if found else (0, "")


def is_rule(line: str) -> bool:
    return bool(_RULE.match(line))


def item(line: str) -> str | None:
    """The text of a list item that is not nested."""
    found = _ITEM.match(line)
    return line[found.end() :].strip() if found else None


def extend(text: str | None, addition: str, *, gap: bool = True) -> str:
    """Add lines at the end, after a blank line if `gap`, and outside any unclosed block."""
    if not text:
        return addition + "\n"
    text = text if text.endswith("\n") else text + "\n"
    lines = text.split("\n")
    for last in _hidden(lines)[-1:]:
        if last.closer and not "".join(lines[last.lines.stop :]).strip():
            text += last.closer + "\n"
    if gap and text.strip() and not text.endswith(("\n\n", "\n\r\n")):
        text += "\n"
    return text + addition + "\n"


def add_to_section(text: str, title: str, addition: str) -> str:
    """Add a line at the end of a second-level section, which is made if it is missing."""
    lines = text.split("\n")
    headings = [(number, *heading(line)) for number, line in prose(lines) if heading(line)[0]]
    wanted = (2, title.casefold())
    start = next((n for n, level, name in headings if (level, name.casefold()) == wanted), None)
    if start is None:
        return extend(text, f"## {title}\n{addition}")
    end = next((n for n, level, _ in headings if n > start and level <= 2), None)
    last = max(n for n in range(start, end or len(lines)) if lines[n].strip())
    above, below = "\n".join(lines[: last + 1]), "\n".join(lines[last + 1 :])
    return extend(above, addition, gap=False) + below


def _hidden(lines: Sequence[str]) -> list[Block]:
    """The code blocks and comments."""
    if not any(has_fence(line) or "<!--" in line for line in lines):
        return []
    found = parse(lines, front_matter_end(lines))
    return [block for block in found if block.kind in ("code", "comment")]
