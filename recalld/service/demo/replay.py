"""Write the story as Claude Code's logs, and let recalld read them as the days go by."""

import re
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

import orjson

from recalld.paths import Paths
from recalld.records import DAY, Json
from recalld.service.app import App
from recalld.service.demo import story
from recalld.service.once import once

_HOUR = 3600
_SECONDS_BETWEEN_RECORDS = 20


def replay(paths: Paths) -> None:
    """Fill an empty home with the story, ending yesterday, and what recalld makes of it."""
    first_day = time.time() - (story.DAYS + 1) * DAY
    now = first_day
    # The clock follows the story, so that rules are loaded before the conversations that test them.
    app = App.open(paths, clock=lambda: now)
    try:
        for day, todays in groupby(story.conversations(), key=lambda talk: talk.day):
            corrected = False
            for number, talk in enumerate(todays):
                now = first_day + day * DAY + 2 * number * _HOUR
                _write_log(paths, talk, now)
                corrected |= talk.correction is not None
            now += _HOUR
            if corrected or day == story.DAYS - 1:
                once(app)
    finally:
        app.close()


def project_folder(paths: Paths, name: str) -> Path:
    return paths.home / "src" / name


def _write_log(paths: Paths, talk: story.Conversation, started: float) -> None:
    project = project_folder(paths, talk.project)
    project.mkdir(parents=True, exist_ok=True)
    session, parent = str(uuid.uuid4()), None
    lines = []
    for number, (role, content) in enumerate(_messages(talk)):
        at = datetime.fromtimestamp(started + number * _SECONDS_BETWEEN_RECORDS, UTC)
        record = {
            "parentUuid": parent,
            "isSidechain": False,
            "type": role,
            "message": {"role": role, "content": content},
            "uuid": (parent := str(uuid.uuid4())),
            "timestamp": at.isoformat(timespec="milliseconds"),
            "entrypoint": "cli",
            "cwd": str(project),
            "sessionId": session,
        }
        lines.append(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE))
    folder = paths.claude_dir / "projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project))
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{session}.jsonl").write_bytes(b"".join(lines))


def _messages(talk: story.Conversation) -> Iterator[tuple[str, str | list[Json]]]:
    correction = talk.correction
    command = correction.command if correction else "make test"
    call = {"type": "tool_use", "id": "call", "name": "Bash", "input": {"command": command}}
    yield "user", talk.task
    yield "assistant", _says("I'll start with the code that handles it.")
    yield "assistant", [call]
    yield "user", [{"type": "tool_result", "tool_use_id": "call", "content": "ok"}]
    yield "assistant", _says(correction.claim if correction else "That is in, and the tests pass.")
    yield "user", correction.reaction if correction else "Thanks, that looks good"
    yield "assistant", _says(correction.reply if correction else "Glad to help.")


def _says(text: str) -> list[Json]:
    return [{"type": "text", "text": text}]
