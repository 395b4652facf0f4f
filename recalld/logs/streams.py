"""Get at the lines of a log as UTF-8, however it was saved, in bounded memory."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import suppress

from recalld import decoding
from recalld.logs.faults import LogError

BLOCK = 1 << 20
_COMPRESSED_STEP = 256  # bytes, which can stand for 8 MiB at most
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


def open_log(path: str) -> io.BufferedReader:
    # Without O_NONBLOCK, a pipe put in a log's place would block for ever.
    return open(path, "rb", opener=lambda path, flags: os.open(path, flags | os.O_NONBLOCK))


def is_packed(head: bytes) -> bool:
    """Whether a file that starts so must be converted, and so can only be read from its start."""
    has_bare_returns = b"}\r{" in head
    is_wide = not head.startswith(b"{") and _wide_encoding(head) is not None
    return head.startswith(_ZSTD_MAGIC) or has_bare_returns or is_wide


def unpack(file: io.BufferedReader, head: bytes) -> io.BufferedReader:
    pieces = _decompress(file) if head.startswith(_ZSTD_MAGIC) else _transcode(file, head)
    return io.BufferedReader(_Pieces(pieces))


def _wide_encoding(head: bytes) -> str | None:
    """The encoding, if a mark shows that it is not UTF-8. The reader mends stray bytes."""
    start = decoding.decode(head[:4])
    return start.encoding if start and start.mark and start.encoding != "utf_8" else None


def _transcode(file: io.BufferedReader, head: bytes) -> Iterator[bytes]:
    decoder = codecs.getincrementaldecoder(_wide_encoding(head) or "utf-8")("replace")
    lines = io.IncrementalNewlineDecoder(decoder, translate=True)
    while data := file.read(BLOCK):
        yield lines.decode(data).encode()


def _decompress(file: io.BufferedReader) -> Iterator[bytes]:
    """Unlike zstandard's own stream, this notices a file that was cut short."""
    import zstandard

    decompressor = zstandard.ZstdDecompressor()
    frame, output, is_whole = decompressor.decompressobj(), bytearray(), False
    with suppress(zstandard.ZstdError):
        while data := frame.unused_data or file.read(_COMPRESSED_STEP):
            frame, is_whole = decompressor.decompressobj() if frame.eof else frame, False
            output += frame.decompress(data)
            is_whole = frame.eof
            if len(output) >= BLOCK:
                yield bytes(output)
                output.clear()
    yield bytes(output)
    if not is_whole:
        raise LogError("its compressed data is damaged", "Restore it from a backup, or delete it.")


class _Pieces(io.RawIOBase):
    """A file whose content comes from an iterator."""

    def __init__(self, pieces: Iterator[bytes]) -> None:
        self._pieces = filter(None, pieces)
        self._rest = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        self._rest = self._rest or memoryview(next(self._pieces, b""))
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size
