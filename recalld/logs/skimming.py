"""Feed lines to a reader, decoding only those around a person's turn.

Almost all of a log is the agent's routine work, of which a turn keeps only the end: its last
words, its last call, and whether that succeeded. So a line whose start shows it to be routine is
held back undecoded. When any other line comes, or the block ends, the last held line of each kind
takes effect first, and the rest are dropped.

Skimming never changes the turns. A `Layout` matches only the exact bytes that a client writes, and
a line with other spacing, key order or line end is simply decoded.
"""

from recalld.logs.fields import decode
from recalld.logs.reader import Reader
from recalld.records import Json

Block = bytes | bytearray

# The groups that a layout may have, and what a line of each tells. Clients tell some things twice.
_KINDS = {
    "words": "words",
    "echo": "words",
    "thinking": "thinking",
    "call": "call",
    "ran": "ran",
    "success": "success",
}
_CLOSING_BRACE = ord("}")


def read_lines(reader: Reader, block: Block, start: int, stop: int, limit: int) -> None:
    """Read `block[start:stop]`, which is whole lines, each ending in a newline."""
    match = reader.layout.head.match if reader.layout else None
    exceptions = reader.layout.exceptions if reader.layout else {}
    find = block.find
    held: dict[str, list[int]] = {}  # where the lines of each kind start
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
            exception = exceptions.get(group)
            if group not in wanted and not (exception and find(exception, start, end) >= 0):
                held.setdefault(_KINDS[group], []).append(start)
                continue
        if (record := _decode(reader, block[start:end])) is not None:
            if held:
                _release(reader, block, held)
            reader.read(record)
            if reader.is_finished:
                return
            wanted = _wanted(reader)
    _release(reader, block, held)


def _wanted(reader: Reader) -> tuple[str, ...]:
    """The groups whose next line matters, even if another of its kind follows."""
    if reader.needs_every_record:
        return tuple(_KINDS)
    if turn := reader.dialogue.unanswered:
        return ("words", "echo") if "thinking" in turn else ("words", "echo", "thinking")
    return ()


def _release(reader: Reader, block: Block, held: dict[str, list[int]]) -> None:
    held.pop("thinking", None)
    last: dict[int, Json | None] = {}
    if successes := held.pop("success", None):
        last[successes[-1]] = None  # the largest lines of all, and their start says enough
    for starts in held.values():
        for start in reversed(starts):
            if (record := _decode(reader, block[start : block.find(b"\n", start)])) is not None:
                last[start] = record
                break
    held.clear()
    for start in sorted(last):
        if (record := last[start]) is None:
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
