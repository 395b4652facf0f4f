"""Sending some requests at once to the configured back end, each within the time limit."""

import asyncio
import threading
from collections.abc import Awaitable, Callable, Sequence

from recalld.config import ModelSettings
from recalld.judge.errors import BusyError, ModelError
from recalld.judge.question import Reply, Request
from recalld.paths import Paths

Send = Callable[[Request, ModelSettings, Paths], Awaitable[Reply]]

STOP_POLL_SECONDS = 0.1


def send_all(
    requests: Sequence[Request], settings: ModelSettings, paths: Paths, stopping: threading.Event
) -> list[Reply | ModelError | None]:
    """Each request's outcome, in order. None is a call that was abandoned in order to stop."""
    send = _backend(settings.backend)

    async def attempt(request: Request) -> Reply | ModelError:
        try:
            async with asyncio.timeout(settings.timeout_seconds):
                return await send(request, settings, paths)
        except TimeoutError:
            return BusyError(
                f"The call timed out after {settings.timeout_seconds:g} s.",
                "recalld will try again later. If it persists, raise model.timeout_seconds.",
                tokens=None,
            )
        except ModelError as error:
            return error
        except OSError as error:
            cause = f"The call could not be made: {error.strerror}."
            return ModelError(cause, "Check the free space in the temporary directory.")

    async def attempt_all() -> list[Reply | ModelError | None]:
        tasks = [asyncio.create_task(attempt(request)) for request in requests]
        pending = set(tasks)
        while pending and not stopping.is_set():
            _, pending = await asyncio.wait(pending, timeout=STOP_POLL_SECONDS)
        # On the way out asyncio.run cancels what is pending, which kills its programs.
        return [task.result() if task.done() else None for task in tasks]

    return asyncio.run(attempt_all())


def _backend(name: str) -> Send:
    if name in ("anthropic", "openai"):
        from recalld.judge.backends import apis  # httpx costs 14 MiB, so only its users load it

        return apis.send_anthropic if name == "anthropic" else apis.send_openai
    from recalld.judge.backends import programs

    return {
        "claude": programs.send_claude,
        "codex": programs.send_codex,
        "command": programs.send_command,
    }[name]
