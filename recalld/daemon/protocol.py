"""JSON-RPC 2.0, one message a line. Standard library only, because `status` starts from here."""

import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from recalld.errors import RecalldError, SetupError, UsageError

REQUEST_LIMIT = 1024 * 1024
ADDRESS_LIMIT = 103  # bytes in a socket's path on macOS; Linux allows four more

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
REFUSED = -32000
UNAVAILABLE = -32001


class NotRunningError(RecalldError):
    """No daemon took the request, so it is safe to carry it out some other way."""

    exit_code = 3

    def __init__(self) -> None:
        super().__init__(
            "The daemon is not running.",
            "Start it with `recalld install`, or in the foreground with `recalld run`.",
        )


def encode(message: object) -> bytes:
    # Not orjson, which refuses the lone surrogates that stand for a path that is not UTF-8.
    return json.dumps(message, separators=(",", ":")).encode() + b"\n"


def describe(error: RecalldError) -> dict[str, Any]:
    """The JSON-RPC error object that carries an error to a client."""
    return {
        "code": INVALID_PARAMS if isinstance(error, UsageError) else REFUSED,
        "message": str(error),
        "data": {"cause": error.cause, "fix": error.fix, "exit_code": error.exit_code},
    }


def revive(described: dict[str, Any]) -> RecalldError:
    """The error that a JSON-RPC error object stands for."""
    if described["code"] == UNAVAILABLE:
        return NotRunningError()
    if described["code"] == METHOD_NOT_FOUND:
        return RecalldError(described["message"], "If you upgraded recalld, restart the daemon.")
    if "data" not in described:
        return RecalldError(described["message"])
    data = described["data"]
    kinds = {kind.exit_code: kind for kind in (UsageError, SetupError)}
    error = kinds.get(data["exit_code"], RecalldError)(data["cause"], data["fix"])
    error.exit_code = data["exit_code"]
    return error


@contextmanager
def address(path: Path) -> Iterator[str]:
    """A name for the socket at `path` that is short enough to bind or connect to."""
    if len(os.fsencode(path)) <= ADDRESS_LIMIT:
        yield str(path)
        return

    import tempfile

    # The limit is on the name given, not on where it leads. TMPDIR may be long too.
    with tempfile.TemporaryDirectory(prefix="recalld-", dir="/tmp") as directory:
        shortcut = Path(directory, "state")
        shortcut.symlink_to(path.parent.absolute())
        yield str(shortcut / path.name)


def request(path: Path, method: str, params: object = None, *, timeout: float | None = None) -> Any:
    """Call one method of the daemon that listens at `path`, and return its result."""
    message = encode({"jsonrpc": "2.0", "id": 1, "method": method, "params": params or {}})
    if len(message) > REQUEST_LIMIT:
        raise UsageError(
            f"The input is over the limit of {REQUEST_LIMIT >> 20} MiB.", "Give a shorter text."
        )
    try:
        with socket.socket(socket.AF_UNIX) as connection, address(path) as name:
            connection.settimeout(timeout)
            connection.connect(name)
            connection.sendall(message)
            with connection.makefile("rb") as replies:
                line = replies.readline()
    except (FileNotFoundError, NotADirectoryError, ConnectionError):
        # A reset means that the other end closed with the request unread.
        raise NotRunningError from None
    except (TimeoutError, BlockingIOError):
        raise RecalldError(
            "The daemon is running but does not answer.", "Try again, or restart it."
        ) from None
    if not line.endswith(b"\n"):
        raise RecalldError("The daemon stopped before it answered.", "Run the command again.")
    reply = json.loads(line)
    if "error" in reply:
        raise revive(reply["error"])
    return reply["result"]
