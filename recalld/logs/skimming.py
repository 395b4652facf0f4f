"""Feed lines to a reader, decoding only those around a person's turn.

Almost all of a log is the agent's routine work, of which a turn keeps only the end: its last
words, its last call, and whether that succeeded. So a line whose start shows it to be routine is
held back undecoded. When any other line comes, or the block ends, the last held line of each kind
takes effect first, and the rest are dropped.

Skimming never changes the turns. A `Layout` matches only the exact bytes that a client writes, and
a line with other spacing, key order or line end is simply decoded.
"""

from collections.abc import Mapping

from recalld.logs.fields import decode
from recalld.logs.reader import Reader
from recalld.records import Json

Block = bytes | bytearray
_Held = list[tuple[str, int, int]]  # the group that each line matched, and its bounds

# The groups that a layout may have, and what a line of each tells. Clients tell some things twice.
_TELLS = {
    "words": "words",
    "echo": "words",
    "thinking": "thinking",
    "call": "call",
    "ran": "call",
    "success": "success",
}
_CLOSING_BRACE = ord("}")


def read_lines(reader: Reader, block: Block, start: int, stop: int, limit: int) -> None:
    """Read `block[start:stop]`, which is whole lines, each ending in a newline."""
    match = reader.layout.head.match if reader.layout else None
    exceptions = reader.layout.exceptions if reader.layout else {}
    find = block.find
    held: _Held = []
    wanted = _wanted(reader)
    end = start - 1
    while (start := end + 1) < stop:
        end = find(b"\n", start, stop)
        if end - start > limit:
            reader.tally.oversized += 1
            continue
        if match and block[end - 1] == _CLOSING_BRACE and (head := match(block, start, end)):
            if not (group := head.lastgroup):
                continue
            line = (group, start, end)
            if not (wanted and (group in wanted or _is_exception(exceptions, block, *line))):
                held.append(line)
                continue
        if (record := _decode(reader, block[start:end])) is not None:
            if held:
                _release(reader, exceptions, block, held)
            reader.read(record)
            if reader.is_finished:
                return
            wanted = _wanted(reader)
    _release(reader, exceptions, block, held)


def _wanted(reader: Reader) -> tuple[str, ...]:
    """The groups whose next line matters, even if another of its kind follows."""
    if reader.needs_every_record:
        return tuple(_TELLS)
    if turn := reader.dialogue.unanswered:
        return ("words", "echo") if "thinking" in turn else ("words", "echo", "thinking")
    return ()


def _is_exception(
    exceptions: Mapping[str, bytes], block: Block, group: str, start: int, end: int
) -> bool:
    return group in exceptions and block.find(exceptions[group], start, end) >= 0


def _release(reader: Reader, exceptions: Mapping[str, bytes], block: Block, held: _Held) -> None:
    """Go back until the last words and the last call are found, and act on what matters."""
    missing = {"words", "call"}
    records: list[Json | None] = []
    for group, start, end in reversed(held):
        tells = _TELLS[group]
        if tells == "success" and "call" not in missing:
            continue
        if tells in missing or _is_exception(exceptions, block, group, start, end):
            if (record := _decode(reader, block[start:end])) is not None:
                records.append(record)
                missing.discard(tells)
            if not missing:
                break
        elif tells == "success":
            records.append(None)  # the largest lines of all, and their start says enough
    held.clear()
    for record in reversed(records):
        if record is None:
            reader.dialogue.succeeded()
        else:
            reader.read(record)


def _decode(reader: Reader, line: Block) -> Json | None:
    record, repaired = decode(line)
    if repaired:
        reader.tally.repaired += 1
    elif record is None and line.strip(b"\0\xef\xbb\xbf \t\r"):
        reader.tally.broken += 1
    return record
