"""The part of a message in which the person speaks, without what they pasted or quoted.

Few logs mark a paste, and a pasted build log or review is full of "still failing" and "you
should". Such lines are recognised by their shape.
"""

import re
from itertools import filterfalse, pairwise

QUOTATION = "quotation"  # stands in for a quoted passage, so that a cue can ask for one

_FENCED = re.compile(r"(```|~~~).*?(?:\1|\Z)", re.DOTALL)
_TAGGED = re.compile(r"^<([a-z][\w-]{2,30})>$.*?(?:</\1>|\Z)", re.DOTALL | re.MULTILINE)
_LINK = re.compile(r"https?://\S+")
_ATTACHMENT = re.compile(r"\[(?:Image|Pasted)[^\]\n]{0,60}\] *")
_QUOTED = re.compile(r"""["“「]([^"“”「」\n]{1,300})["”」]|'(?<!\w')([^'\n]{1,300})'(?!\w)""")
_MACHINE_LINE = re.compile(
    r"""
      \s{4} | \t
    | \s{0,3} (?: [>|{}\[<│┃⎿⏺●✓✔✗✘×❯➜] | (?:[$+]|\#{1,6}|@@)\s
                | // | -{3} | ={3} | \d{4}-\d\d-\d\d | \d\d:\d\d:\d\d
                | at\ \S+\ \( | File\ " | Traceback | npm\ (?:ERR|WARN|error|warn) | E\ {2}
                | (?:FAIL|FAILED|PASS|ERROR|WARN|WARNING|INFO|DEBUG|FATAL)\b
                | (?= [\w.]*+ [\[:] )  # which only saves time
                  (?i: [\w.]{0,40} (?:error|exception|warning) | fatal | panic | hint | remote )
                  (?:\[\w+\])? :
                | [\w./-]{1,200}+ :\d+ [:)] )
    """,
    re.VERBOSE,
)
_ABBREVIATIONS = "".join(rf"(?<!\b{short}\.)" for short in (r"e\.g", r"i\.e", "vs", "cf", "approx"))
# One class of characters comes first, which is far quicker to search for than a look behind.
_STOP = rf"[.!?;。！？；\n](?:(?<=[。！？\n])|(?<=[.!?])(?=\s)(?i:{_ABBREVIATIONS})%s)"
_SENTENCE_END = re.compile(_STOP % "")
_CLAUSE_END = re.compile(_STOP % r"|(?<=;)(?=\s)|(?<=；)")


def own_lines(text: str) -> str:
    """A message without its code blocks, logs and block quotes."""
    text = _ATTACHMENT.sub("", text).strip()
    text = _FENCED.sub("\n", text) if "```" in text or "~~~" in text else text
    text = _TAGGED.sub("\n", text) if "<" in text else text
    return "\n".join(filterfalse(_MACHINE_LINE.match, text.split("\n"))).strip()


def prose(text: str) -> str:
    """What the person says in their own voice: `own_lines`, less links and quoted passages."""
    return unquoted(own_lines(text))


def unquoted(text: str) -> str:
    return _QUOTED.sub(_unquote, _LINK.sub(" ", text))


def sentences(text: str, *, at_semicolons: bool = True) -> list[str]:
    ends = [stop.end() for stop in (_CLAUSE_END if at_semicolons else _SENTENCE_END).finditer(text)]
    parts = (text[start:end].strip() for start, end in pairwise([0, *ends, len(text)]))
    return list(filter(None, parts))


def capitalised(text: str) -> str:
    """With a capital, unless it opens with a name such as `db/changes` or `iOS`."""
    first = re.sub("['’]", "", text.partition(" ")[0]).rstrip(",:")
    return text[0].upper() + text[1:] if first.isalpha() and first.islower() else text


def as_sentence(text: str) -> str:
    """On one line, with a capital and a full stop."""
    # Here, so that the pre-write hook can split sentences without loading the languages.
    from recalld.text.tokens import is_unspaced

    text = " ".join(text.split()).lstrip(" ,，:;；!。！").rstrip(" ,，:;；.!。！")
    text = capitalised(re.sub(r"^\.+(?![a-z/]) ?", "", text).replace(" ,", ","))
    if not text or text.endswith(("?", "？")):
        return text
    return text + ("。" if any(map(is_unspaced, text)) else ".")


def _unquote(match: re.Match[str]) -> str:
    """Keep a quoted name or catchphrase, and drop a quoted passage."""
    inside = match[1] or match[2]
    is_brief = inside.count(" ") < 3 if inside.isascii() else len(inside) <= 5
    return inside if is_brief else f" {QUOTATION} "
