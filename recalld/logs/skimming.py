"""Feed lines to a reader, decoding only those around a person's turn.

Almost all of a log is the agent's routine work, of which a turn keeps only the end: its last
words, its last few calls, and whether the last one succeeded. So a line whose start shows it to be
routine is held back undecoded. When any other line comes, or the block ends, the last few held
lines of each kind are decoded first, and the rest are dropped.

Skimming never changes the turns. A `Layout` matches only the exact bytes that a client writes, and
a line with other spacing, key order or line end is simply decoded.
"""

from recalld.logs.dialogue import RECENT_CALLS
from recalld.logs.fields import decode
from recalld.logs.reader import Reader
from recalld.records import Json

Block = bytes | bytearray
_Held = list[tuple[str, int, int]]

# How many of the last held lines of each kind can still matter. Lines of kind `skip` never do.
# An `echo` is the same words in a second record.
_NEEDED = {"words": 1, "echo": 1, "thinking": 0, "call": RECENT_CALLS, "ran": 1, "result": 1}
_SPEECH = ("words", "echo", "thinking")
_CLOSING_BRACE = ord("}")


def read_lines(reader: Reader, block: Block, start: int, stop: int, limit: int) -> None:
    """Read `block[start:stop]`, which is whole lines, each ending in a newline."""
    layout = reader.layout
    match = layout.head.match if layout else None
    exceptions = layout.exceptions if layout else {}
    bookkeeping = layout.bookkeeping if layout else ()
    find = block.find
    held: _Held = []
    attentive, awaiting_reply = reader.needs_every_record, bool(reader.dialogue.unanswered)
    while start < stop:
        end = find(b"\n", start, stop)
        head = match and block[end - 1] == _CLOSING_BRACE and match(block, start, end)
        kind = head.lastgroup if head else None
        if end - start > limit:
            reader.tally.oversized += 1
        elif kind == "skip":
            pass
        elif (
            kind
            and not attentive
            and not (awaiting_reply and kind in _SPEECH)
            and not (kind in exceptions and find(exceptions[kind], start, end) >= 0)
        ):
            held.append((kind, start, end))
        else:
            record = _decode(reader, block[start:end])
            if record is not None and record.get("type") not in bookkeeping:
                _release(reader, block, held)
                reader.read(record)
            if reader.is_finished:
                return
            attentive, awaiting_reply = reader.needs_every_record, bool(reader.dialogue.unanswered)
        start = end + 1
    _release(reader, block, held)


def _release(reader: Reader, block: Block, held: _Held) -> None:
    if not held:
        return
    needed = _NEEDED.copy()
    records = []
    for kind, start, end in reversed(held):
        if needed[kind] and (record := _decode(reader, block[start:end])) is not None:
            needed[kind] -= 1
            records.append(record)
    held.clear()
    for record in reversed(records):
        reader.read(record)


def _decode(reader: Reader, line: Block) -> Json | None:
    record, repaired = decode(line)
    if repaired:
        reader.tally.repaired += 1
    elif record is None and line.strip(b"\0\xef\xbb\xbf \t\r"):
        reader.tally.broken += 1
    return record
