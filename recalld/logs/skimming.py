"""Feed lines to a reader, decoding only shell calls and those around a person's turn.

Almost all of a log is the agent's routine work, of which a turn keeps only the end: its last
words, its last call, and whether that succeeded. So a line whose start shows it to be routine is
held back undecoded. When any other line comes, or the block ends, the last held line of each kind
takes effect first, with every shell call, and the rest are dropped.

Skimming never changes the result. A `Layout` matches only the exact bytes that a client writes, and
a line with other spacing, key order or line end is simply decoded.
"""

import re

from recalld.logs.fields import decode
from recalld.logs.reader import Layout, Reader
from recalld.model import Json

Block = bytes | bytearray
_Line = re.Match[bytes]  # its group is the line's kind, and `pos` and `endpos` are its bounds

# The groups that a layout may have, and what a line of each tells. Clients tell some things twice.
_TELLS = {
    "words": "words",
    "echo": "words",
    "thinking": "thinking",
    "call": "call",
    "tool": "call",
    "shell": "call",
    "ran": "call",
    "success": "success",
}
_SHELL = ("shell", "ran")  # the start of a shell call, and the whole of one
_NEWLINE, _CLOSING_BRACE = b"\n}"
_NO_LAYOUT = Layout(re.compile(b"(?!)"))


def read_lines(reader: Reader, block: Block, start: int, stop: int, limit: int) -> None:
    """Read `block[start:stop]`, which is whole lines, each ending in a newline."""
    layout = reader.layout or _NO_LAYOUT
    find, match, exceptions = block.find, layout.head.match, layout.exceptions
    held: list[_Line] = []
    wanted = _wanted(reader)
    end = start - 1
    while (start := end + 1) < stop:
        end = find(_NEWLINE, start)
        if end - start > limit:
            reader.tally.oversized += 1
            continue
        line = match(block, start, end)
        if line and block[end - 1] == _CLOSING_BRACE:
            if not (kind := line.lastgroup):
                continue
            if kind not in wanted and not _holds(line, exceptions.get(kind, ())):
                held.append(line)
                continue
        if (record := _decode(reader, block[start:end])) is not None:
            if held:
                _release(reader, held)
            reader.read(record)
            if reader.is_finished:
                return
            wanted = _wanted(reader)
    _release(reader, held)


def _wanted(reader: Reader) -> tuple[str, ...]:
    """The groups whose next line matters, even if another of its kind follows."""
    if reader.needs_every_record:
        return tuple(_TELLS)
    if turn := reader.dialogue.unanswered:
        return ("words", "echo") if "thinking" in turn else ("words", "echo", "thinking")
    return ()


def _holds(line: _Line, signs: tuple[bytes, ...]) -> bool:
    for sign in signs:  # noqa: SIM110 (`any` would be felt here)
        if line.string.rfind(sign, line.end(), line.endpos) >= 0:
            return True
    return False


def _release(reader: Reader, held: list[_Line]) -> None:
    """Act on the last words, the last call, the shell calls, and the results of those calls."""
    records, last_call = _last_of_each(reader, held)
    dialogue = reader.dialogue
    for index, line in enumerate(held):
        kind = line.lastgroup
        if kind == "success":
            if dialogue.shell.waiting or index > last_call:
                # The largest lines of all, and their start says enough.
                dialogue.succeeded(line["id"].decode("ascii"))
        elif index in records or kind in _SHELL:
            record = records[index] if index in records else _decode_held(reader, line)
            if record is not None:
                reader.read(record)
    held.clear()


def _last_of_each(reader: Reader, held: list[_Line]) -> tuple[dict[int, Json | None], int]:
    """Go back until the last words and call are found. Also returns the place of that call."""
    missing = {"words", "call"}
    records: dict[int, Json | None] = {}
    last_call = -1
    for index in range(len(held) - 1, -1, -1):
        tells = _TELLS.get(held[index].lastgroup or "")
        if tells in missing:
            records[index] = _decode_held(reader, held[index])
            if records[index] is not None:
                last_call = index if tells == "call" else last_call
                missing.discard(tells)
                if not missing:
                    break
    return records, last_call


def _decode_held(reader: Reader, line: _Line) -> Json | None:
    return _decode(reader, line.string[line.pos : line.endpos])


def _decode(reader: Reader, line: Block) -> Json | None:
    record, repaired = decode(line)
    if repaired:
        reader.tally.repaired += 1
    elif record is None and line.strip(b"\0\xef\xbb\xbf \t\r"):
        reader.tally.broken += 1
    return record
