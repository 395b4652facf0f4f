"""The daemon's own log, which holds no transcript text.

Events carry counts, paths and method names. An exception's message may quote what was being
parsed, so a failure is logged as its type and the lines of code that it passed through.
"""

import logging
import sys
import threading
import traceback
from contextlib import suppress
from pathlib import PurePath

import structlog

from recalld.config import OutputSettings

log: structlog.typing.FilteringBoundLogger = structlog.get_logger()


def configure(output: OutputSettings) -> None:
    """Log to stderr: readably on a terminal, and as JSON lines anywhere else."""
    terminal = sys.stderr.isatty()
    readable = output.format == "console" or (output.format == "auto" and terminal)
    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(
                fmt="%H:%M:%S" if readable else "iso", utc=not readable
            ),
            structlog.dev.ConsoleRenderer(colors=terminal)
            if readable
            else structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(output.level),
        logger_factory=_Stderr,
    )
    logging.basicConfig(level=logging.WARNING, handlers=[_LibraryHandler()], force=True)
    threading.excepthook = _log_thread_failure


def outline(error: BaseException | None) -> dict[str, object]:
    """The fields that describe a failure without repeating its message."""
    if error is None:
        return {}
    frames = [
        f"{'/'.join(PurePath(frame.f_code.co_filename).parts[-2:])}:{line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
    ]
    return {"error": type(error).__name__, "frames": frames}


class _Stderr:
    def _write(self, line: str) -> None:
        # A full disk or a closed terminal is no reason to stop working.
        with suppress(OSError):
            sys.stderr.write(f"{line}\n")
            sys.stderr.flush()

    debug = info = warning = error = _write


class _LibraryHandler(logging.Handler):
    """Passes on that a library complained, and where. Its words could hold anything."""

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        log.warning("library_warning", library=record.name, line=record.lineno, **outline(error))


def _log_thread_failure(failure: threading.ExceptHookArgs) -> None:
    log.error("thread_failed", **outline(failure.exc_value))
