"""Reading what a back end sent, which may have any shape at all."""

from typing import Any

import orjson

from recalld.masking import clip, printable

DETAIL_CHARACTERS = 200


def decoded(text: str | bytes) -> Any:
    """The JSON value in some text, or None."""
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        return None


def field(value: Any, *path: str | int) -> Any:
    """The value at the end of some keys and indexes, or None."""
    for step in path:
        try:
            value = value[step]
        except (LookupError, TypeError):
            return None
    return value


def tokens_in(usage: Any, *names: str) -> int | None:
    """The sum of some counts. Servers that do not count send none, or zeros."""
    counts = (field(usage, name) for name in names)
    return sum(count for count in counts if type(count) is int and 0 < count < 2**32) or None


def anthropic_tokens(usage: Any) -> int | None:
    cached = ("cache_creation_input_tokens", "cache_read_input_tokens")
    return tokens_in(usage, "input_tokens", "output_tokens", *cached)


def detail(message: object) -> str:
    """A back end's own account of an error, as the end of a sentence that is safe to show."""
    words = printable(" ".join(clip(str(message or ""), DETAIL_CHARACTERS).split()))
    return f": {words.rstrip('.')}." if words else "."
