"""Running a back end's program so that nothing it starts outlives the call, or recalld.

The program joins the process group of a guard: a shell that waits on a pipe which only recalld
holds open. However recalld ends, SIGKILL included, the kernel closes the pipe and the guard kills
the group. Unlike Linux's parent-death signal, this reaches grandchildren and works on macOS.
"""

import asyncio
import os
import signal
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from recalld.judge.errors import BadAnswerError, ModelError

OUTPUT_LIMIT = 4 * 1024 * 1024
POLL_SECONDS = 0.05
GUARD = ("/bin/sh", "-c", "read -r line; kill -s KILL 0")


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str


async def run(
    arguments: Sequence[str], stdin: str, *, directory: Path, environ: Mapping[str, str], limit: int
) -> Finished:
    """Run a program to its end. Cancelling the call kills it, as does output beyond `limit`."""
    with ExitStack() as stack:
        # Nameless files: a pipe could block either side, or be held open by a grandchild.
        given, out, err = (stack.enter_context(tempfile.TemporaryFile()) for _ in range(3))
        given.write(stdin.encode())
        given.seek(0)
        group = stack.enter_context(_guarded_group())
        try:
            child = subprocess.Popen(
                arguments,
                stdin=given,
                stdout=out,
                stderr=err,
                cwd=directory,
                env=environ,
                process_group=group,
            )
        except (OSError, ValueError) as error:
            reason = error.strerror if isinstance(error, OSError) else error
            raise ModelError(
                f"{arguments[0]} could not be started: {reason}.",
                "Give its absolute path under [model] in config.toml.",
            ) from None
        stack.callback(child.wait)
        stack.callback(child.kill)
        while True:
            status = child.poll()
            for stream, most in ((out, limit), (err, OUTPUT_LIMIT)):
                if _size(stream) > most:
                    raise BadAnswerError(f"{arguments[0]} printed more than {most:,} bytes.")
            if status is not None:
                return Finished(status, _text(out), _text(err))
            await asyncio.sleep(POLL_SECONDS)


@contextmanager
def _guarded_group() -> Iterator[int]:
    with subprocess.Popen(
        GUARD,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={},
        process_group=0,
    ) as guard:
        try:
            yield guard.pid
        finally:
            # macOS answers EPERM for a group that holds only zombies.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(guard.pid, signal.SIGKILL)


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(OUTPUT_LIMIT).decode(errors="replace")
