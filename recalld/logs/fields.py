"""Decode a record, and take values from it without trusting its shape.

A field of the wrong type reads as empty, so that no reader needs to check types.
"""

import hashlib
import json
from datetime import UTC, datetime
from typing import Any
from urllib.parse import unquote

import orjson

from recalld.masking import printable
from recalld.model import Json

_NAME_LIMIT = 4_096  # the longest path that Linux takes
_LAST_SECOND = 32_503_680_000  # the year 3000; a larger number counts milliseconds
_LENIENT = json.JSONDecoder(strict=False)


def decode(data: bytes | bytearray | memoryview | str) -> tuple[Json | None, bool]:
    """A JSON object, or None if there is none, and whether it had to be repaired."""
    try:
        value, repaired = orjson.loads(data), False
    except orjson.JSONDecodeError:
        value, repaired = _decode_leniently(data), True
    return (value, repaired) if isinstance(value, dict) else (None, False)


def _decode_leniently(data: bytes | bytearray | memoryview | str) -> Any:
    """Accept what orjson refuses: invalid UTF-8, half an emoji, NaN, a BOM, NULs from a crash."""
    text = data if isinstance(data, str) else str(data, "utf-8", "replace")
    text = text.strip("\0\ufeff \t\r\n")
    try:
        return _LENIENT.decode(text) if text.startswith("{") and text.endswith("}") else None
    except (ValueError, RecursionError):
        return None


def mapping(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def name(value: object) -> str:
    """An id or a path, fit to be stored."""
    if not isinstance(value, str):
        return ""
    value = value[:_NAME_LIMIT]
    return value if value.isprintable() else printable(value)


def local_path(value: object) -> str:
    """The path in a `file://` URL, or a path as it is."""
    text = name(value)
    return name(unquote("/" + text[7:].partition("/")[2])) if text.startswith("file://") else text


def text_of(content: object) -> str:
    """The text of a message's content, which is a string or a list of blocks."""
    if isinstance(content, str):
        return content
    return "\n".join(filter(None, (string(block.get("text")) for block in mappings(content))))


def moment(value: object) -> float:
    """An ISO date, or seconds or milliseconds since the epoch, in seconds. 0 if it is neither."""
    if isinstance(value, str):
        try:
            parsed = datetime.fromisoformat(value)
        except ValueError:
            return 0.0
        seconds = (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
    elif isinstance(value, int | float) and 0 < value < _LAST_SECOND * 1000:
        seconds = value / 1000 if value > _LAST_SECOND else value
    else:
        return 0.0
    return float(seconds) if 0 < seconds < _LAST_SECOND else 0.0


def digest(*parts: str | float | None) -> str:
    """An id for something that its log does not name."""
    joined = "\0".join(map(str, parts)).encode("utf-8", "surrogatepass")
    return hashlib.blake2b(joined, digest_size=16).hexdigest()


_TARGETS = (
    *("command", "cmd", "CommandLine"),
    *("file_path", "filePath", "path", "notebook_path", "TargetFile", "AbsolutePath"),
    *("pattern", "url", "query", "description"),
)


def target_of(arguments: object) -> str:
    """The command that a tool call runs, or the file that it touches."""
    given = mapping(arguments)
    for key in _TARGETS:
        if key in given:
            return _joined(given[key]) if isinstance(given[key], list) else string(given[key])
    return ""


def _joined(command: list[object]) -> str:
    words = [word for word in command if isinstance(word, str)]
    through_shell = len(words) == 3 and words[1] in ("-c", "-lc")
    return words[2] if through_shell else " ".join(words)
