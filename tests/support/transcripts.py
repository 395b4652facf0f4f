"""Write conversations in a scratch home, as Claude Code and Codex log them.

Each call appends to the log at once and returns the log, so calls chain:

    ClaudeLog(home, project).user("add a cart").says("Done.").user("no, run the tests first")
"""

import json
import re
import time
import uuid
from datetime import UTC, datetime

REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."


def new_id():
    return str(uuid.uuid4())


def iso(at):
    return datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


class Log:
    """`at` is when the conversation starts. Without it, each record bears the present time."""

    def __init__(self, home, directory, path, session, at):
        self.home = home
        self.directory = str(directory)
        self.path = path
        self.session = session
        self.at = at
        self.records = []
        self.turn_ids = []

    def append(self, record):
        self.records.append(record)
        return self.raw(json.dumps(record, separators=(",", ":"), ensure_ascii=False) + "\n")

    def raw(self, data):
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self.path.open("ab") as log:
            log.write(data if isinstance(data, bytes) else data.encode())
        return self

    def wait(self, seconds):
        self.at = (self.at or time.time()) + seconds
        return self

    def correction(self, text, reply="You're right, I missed that. Sorry."):
        """A task, some work on it, and then `text` as the person's reaction."""
        self.user("Add a discount field to the cart").edits("cart.py").says("Done. It is in place.")
        return self.user(text).says(reply)

    def _timestamp(self):
        if self.at is None:
            return iso(time.time())
        self.at += 1
        return iso(self.at)


class ClaudeLog(Log):
    """Extra keywords, such as `entrypoint="sdk-cli"`, go in every record."""

    def __init__(self, home, directory, *, session=None, at=None, root=None, **fields):
        session = session or new_id()
        folder = re.sub(r"[^A-Za-z0-9]", "-", str(directory))[:200]
        path = (root or home.paths.claude_dir / "projects") / folder / f"{session}.jsonl"
        super().__init__(home, directory, path, session, at)
        self.fields = fields

    def record(self, kind, **fields):
        return self.append(
            {
                "parentUuid": self.records[-1].get("uuid") if self.records else None,
                "isSidechain": False,
                "type": kind,
                "uuid": new_id(),
                "timestamp": self._timestamp(),
                "entrypoint": "cli",
                "cwd": self.directory,
                "sessionId": self.session,
                "version": "2.1.100",
                **self.fields,
                **fields,
            }
        )

    def message(self, role, content, **fields):
        return self.record(role, message={"role": role, "content": content}, **fields)

    def user(self, text, **fields):
        return self.message("user", text, **fields)._was_turn()

    def queued(self, text):
        queued = {"type": "queued_command", "prompt": text, "commandMode": "prompt"}
        return self.record("attachment", attachment=queued)._was_turn()

    def says(self, text):
        return self.message("assistant", [{"type": "text", "text": text}])

    def thinks(self, text):
        return self.message("assistant", [{"type": "thinking", "thinking": text}])

    def calls(self, tool, arguments, output="ok", *, error=False):
        call = f"toolu_{uuid.uuid4().hex}"
        use = {"type": "tool_use", "id": call, "name": tool, "input": arguments}
        result = {"type": "tool_result", "tool_use_id": call, "content": output, "is_error": error}
        return self.message("assistant", [use]).message("user", [result])

    def runs(self, command, output="ok", *, exit_code=0):
        output = f"Exit code {exit_code}\n{output}" if exit_code else output
        return self.calls("Bash", {"command": command}, output, error=bool(exit_code))

    def edits(self, file):
        return self.calls("Edit", {"file_path": file})

    def interrupt(self):
        return self.message("user", [{"type": "text", "text": "[Request interrupted by user]"}])

    def rejects(self, command, feedback=None):
        if feedback:
            said = f"{REJECTED} To tell you how to proceed, the user said:\n{feedback}"
            return self.calls("Bash", {"command": command}, said, error=True)._was_turn()
        marker = {"type": "text", "text": "[Request interrupted by user for tool use]"}
        self.calls("Bash", {"command": command}, REJECTED, error=True)
        return self.message("user", [marker])

    def loaded(self, files):
        """Record the instruction files, given as {path: content}, that the session loaded."""
        listed = [{"path": str(path), "content": text} for path, text in files.items()]
        return self.record("attachment", attachment={"type": "instructions", "files": listed})

    def fork(self):
        """A new log that starts with a copy of this one."""
        root = self.path.parents[1]
        copy = ClaudeLog(self.home, self.directory, at=self.at, root=root, **self.fields)
        for record in self.records:
            copy.append(record | {"sessionId": copy.session})
        return copy

    def _was_turn(self):
        self.turn_ids.append(self.records[-1]["uuid"])
        return self


class CodexLog(Log):
    """`legacy` is the format without items. Extra keywords go in `session_meta`."""

    def __init__(self, home, directory, *, session=None, at=None, root=None, legacy=False, **meta):
        session = session or new_id()
        folder = (root or home.paths.codex_dir / "sessions") / "2026" / "01" / "02"
        super().__init__(home, directory, folder / f"rollout-{session}.jsonl", session, at)
        self.legacy = legacy
        mode = {} if legacy else {"history_mode": "paginated"}
        about = {"id": session, "cwd": self.directory, "source": "cli", **mode, **meta}
        self.record("session_meta", about)

    def record(self, kind, payload):
        return self.append({"timestamp": self._timestamp(), "type": kind, "payload": payload})

    def event(self, kind, **fields):
        return self.record("event_msg", {"type": kind, **fields})

    def item(self, kind, **fields):
        return self.event("item_completed", item={"type": kind, "id": new_id(), **fields})

    def response(self, kind, **fields):
        return self.record("response_item", {"type": kind, **fields})

    def user(self, text):
        self.response("message", role="user", content=[{"type": "input_text", "text": text}])
        if self.legacy:
            return self.event("user_message", message=text)
        self.item("UserMessage", content=[{"type": "text", "text": text}])
        self.turn_ids.append(self.records[-1]["payload"]["item"]["id"])
        return self

    def says(self, text):
        if self.legacy:
            self.event("agent_message", message=text)
        else:
            self.item("AgentMessage", content=[{"type": "Text", "text": text}])
        content = [{"type": "output_text", "text": text}]
        return self.response("message", role="assistant", content=content)

    def thinks(self, text):
        return self.response("reasoning", summary=[{"type": "summary_text", "text": text}])

    def runs(self, command, output="ok", *, exit_code=0):
        if not self.legacy:
            return self.item(
                "CommandExecution",
                command=["/bin/bash", "-lc", command],
                status="failed" if exit_code else "completed",
                exit_code=exit_code,
                aggregated_output=output,
            )
        call, arguments = new_id(), json.dumps({"cmd": command})
        self.response("function_call", name="exec_command", arguments=arguments, call_id=call)
        output = f"Process exited with code {exit_code}\nOutput:\n{output}"
        return self.response("function_call_output", call_id=call, output=output)

    def edits(self, file):
        if not self.legacy:
            return self.item("FileChange", changes={file: {"type": "update"}}, status="completed")
        call, patch = new_id(), f"*** Begin Patch\n*** Update File: {file}\n*** End Patch"
        self.response("custom_tool_call", name="apply_patch", input=patch, call_id=call)
        return self.response("custom_tool_call_output", call_id=call, output="Success.")

    def interrupt(self):
        return self.event("turn_aborted", reason="interrupted")

    def loaded(self, text):
        """Record the AGENTS.md text that the session loaded."""
        body = f"<INSTRUCTIONS>\n{text}\n</INSTRUCTIONS>"
        sent = f"# AGENTS.md instructions for {self.directory}\n\n{body}"
        return self.response("message", role="user", content=[{"type": "input_text", "text": sent}])

    def fork(self):
        """A new log that names this one, and in the legacy format also copies it."""
        copy = CodexLog(
            self.home,
            self.directory,
            at=self.at,
            root=self.path.parents[3],
            legacy=self.legacy,
            forked_from_id=self.session,
        )
        for record in self.records if self.legacy else ():
            copy.record(record["type"], record["payload"])
        return copy
