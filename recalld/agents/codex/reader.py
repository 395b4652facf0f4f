"""Codex: `sessions/YYYY/MM/DD/rollout-*.jsonl`, in the format with items and the one before it.

A prompt is taken only from an event. Messages with the user's role also hold instructions,
summaries and copies.
"""

import re
from dataclasses import replace
from pathlib import Path

from recalld.logs import beside
from recalld.logs.envelopes import listed_in
from recalld.logs.fields import decode, digest, mapping, mappings, name, string, target_of, text_of
from recalld.logs.reader import SOME_TEXT, Excerpt, Layout, Loaded, Reader
from recalld.model import Agent, Json
from recalld.paths import Paths
from recalld.projects.identity import remote_name

_SHELL = "exec_command"
_STOPPED = (130, -1)  # the exit codes of a command that was interrupted or killed
_PATCH = "apply_patch"
_IMPORTED_TASK = "external-import-turn"
_IMPORT_ENDS = "<EXTERNAL SESSION IMPORTED>"
_REPLY_TAG = "send_user_message_question_reply"
_PROGRAMS = ("codex_exec", "Claude Code")  # as `originator`
_AUTOMATIC = re.compile("automation|schedul|heartbeat|cron|delegat|subagent")  # a task's trigger
_EXIT_CODE = re.compile(
    r"(?:.*\n){0,3}?(?:(?:Process exited with code|Exit code:) (-?\d{1,9})"
    r"|Process running(?: with session ID (\d{1,12}))?)"
)
_SCRIPTED_COMMAND = re.compile(r'cmd(?<!\wcmd)"?: ?"((?:[^"\\]|\\.){0,1000}+)')
_PATCHED_FILE = re.compile(r"\*\*\* (?:Add|Update|Delete) File: ([^\n\\]{1,1000})")
_BOOKKEEPING = (
    "compacted",
    "dynamic_tools_updated",
    "inter_agent_communication",
    "inter_agent_communication_metadata",
    "realtime_item",
    "security_risk_score",
    "token_usage_record",
    "world_state",
)

_HEAD = rb"""
    \{"timestamp":"[^"]*+",(?:"ordinal":\d++,)?"type":"
    (?: response_item","payload":\{"type":"
        (?: function_call",(?:"id":"[^"]*+",)?"name":"
            (?: (?P<shell>exec_command|shell|write_stdin) | (?P<tool>(?!request_user_input)) )
          | (?P<call>custom_tool_call")
          | (?:function|custom_tool)_call_output",(?:"id":"[^"]*+",)?
            "call_id":"(?P<id>[\w-]{0,200}+)","output":
            (?P<success>\[|"(?!aborted|\{\\"output|exec[_\ ]command\ )(?!
                (?:[^\\]*+(?:\\[^n][^\\]*+)*+\\n){0,3}?
                (?:(?:Process\ exited\ with\ code|Exit\ code:)\ (?!0(?!\d))|Process\ running)
            ))
          | (?P<thinking>reasoning")
          | message",(?:"id":"[^"]*+",)?"role":"assistant","content":
            \[\{"type":"output_text","text":"(?P<words>%b)
        )
      | event_msg","payload":\{"type":"
        (?: (?:token_count|task_complete|thread_settings_applied|patch_apply_end)"
          | agent_message","message":"(?P<echo>%b)
          | item_completed",[^{]*+\{"type":"CommandExecution",[^{]*+(?:\{[^{}]*+\},?)*+\],
            "source":"unified_exec_startup","status":"(?P<ran>completed)"
        )
      | (?:%b)"
    )
""" % (SOME_TEXT, SOME_TEXT, "|".join(_BOOKKEEPING).encode())


class CodexReader(Reader):
    agent = "codex"
    layout = Layout(re.compile(_HEAD, re.VERBOSE))

    @classmethod
    def places(cls, paths: Paths) -> list[Path]:
        homes = (paths.codex_dir, paths.home / ".codex")
        return [home / folder for home in homes for folder in ("sessions", "archived_sessions")]

    @classmethod
    def recognises(cls, record: Json) -> bool:
        kinds = ("session_meta", "response_item", "event_msg")
        return record.get("type") in kinds and "payload" in record

    def answer(self, text: str) -> None:
        if text != _IMPORT_ENDS:
            super().answer(text)
        elif not self.state.get("imported"):  # all so far is a copy of another agent's log
            self.withdraw([turn.id for turn in self.dialogue.turns(self.agent)])
            self.rewind(len(self.state.get("trail", ())))
            self.state["imported"] = True

    def excerpts(self) -> list[Excerpt]:
        if self.session and self.state.get("imported"):
            source = _imported_from(Path(self.path), self.session.id)
            self.session = replace(self.session, imported_from=source)
        return super().excerpts()

    def take(self, record: Json) -> bool:
        kind, payload = record.get("type"), mapping(record.get("payload"))
        ordinal = record.get("ordinal")
        if isinstance(ordinal, int) and ordinal < self.state.get("own_from", 0):
            return True  # a subagent's copy of its parent's history
        if kind == "response_item":
            self._response(record, payload)
        elif kind == "event_msg":
            self._event(record, payload)
        elif kind == "session_meta":
            self._meta(record, payload)
        elif kind == "turn_context":  # for a log whose first line was lost
            self.state.setdefault("directory", name(payload.get("cwd")))
        else:
            return kind in _BOOKKEEPING
        return True

    def _meta(self, record: Json, meta: Json) -> None:
        own, parent = name(meta.get("id")), name(meta.get("forked_from_id"))
        if not self.session:
            source = meta.get("source")
            is_headless = source in ("exec", "mcp") or meta.get("originator") in _PROGRAMS
            directory, at = name(meta.get("cwd")), self.time_of(record.get("timestamp"))
            if is_headless or "internal" in mapping(source):
                self.finish()
                return
            if "subagent" in mapping(source):
                spawn = mapping(mapping(mapping(source)["subagent"]).get("thread_spawn"))
                self.serve(name(spawn.get("parent_thread_id")), directory, at)
                own_from = meta.get("subagent_history_start_ordinal")
                self.state["own_from"] = own_from if isinstance(own_from, int) else 0
            else:
                remote = remote_name(name(mapping(meta.get("git")).get("repository_url")))
                self.session = replace(self.begin(own, directory, at), remote=remote)
                self.state["automatic"] = bool(_AUTOMATIC.search(name(meta.get("thread_source"))))
        # A legacy fork starts with a copy of each ancestor's record, which leads to the first.
        if self.state.get("origin", own) == own:
            self.state["origin"] = parent or own
        self.tie(own, parent)

    def _event(self, record: Json, event: Json) -> None:
        kind = event.get("type")
        if kind == "item_completed":
            self._item(record, mapping(event.get("item")))
        elif kind == "user_message":
            self._user(record, kind, "", string(event.get("message")))
        elif kind == "task_started" and (task := name(event.get("turn_id"))):
            self.state.update(task=task, count=0)
            if _AUTOMATIC.search(name(mapping(event.get("turn_attribution")).get("turn_trigger"))):
                self.state["automatic"] = True
        elif kind == "thread_rolled_back" and isinstance(event.get("num_turns"), int):
            self.rewind(event["num_turns"])
        elif kind == "agent_message":
            self.answer(string(event.get("message")))
        elif kind == "agent_reasoning":
            self.dialogue.thought(string(event.get("text")))
        elif kind == "exec_command_end":
            self._command(record, name(event.get("call_id")), event)
        elif kind == "turn_aborted" and event.get("reason") == "interrupted":
            # A fork's copy has a new timestamp, but keeps this.
            when = event.get("completed_at") or record.get("timestamp")
            self.dialogue.interrupted(self.time_of(when))

    def _item(self, record: Json, item: Json) -> None:
        kind, item_id = item.get("type"), name(item.get("id"))
        if kind == "UserMessage":
            self._user(record, kind, item_id, text_of(item.get("content")))
        elif kind == "AgentMessage":
            self.answer(text_of(item.get("content")))
        elif kind == "CommandExecution":
            self._command(record, item_id, item)
        elif kind == "FileChange":
            self.dialogue.ran(item_id, _PATCH, next(iter(mapping(item.get("changes"))), ""))
            self._outcome(item_id, item, string(item.get("stderr")))

    def _user(self, record: Json, kind: str, item_id: str, text: str) -> None:
        last_kind, last_text = self.state.get("last", (kind, ""))
        this_text = digest(_naming_part(text))
        if last_kind != kind and last_text == this_text and self.dialogue.agent_is_silent:
            return  # one prompt, told in both formats
        count = self.state.get("count", 0) + 1
        self.state.update(count=count, last=(kind, this_text))
        # A legacy prompt has no id. This one is the same in every fork that copies it.
        place = (self.state.get("origin", self.path), self.state.get("task"), count)
        at = self.time_of(record.get("timestamp"))
        self.begin("", self.state.get("directory", ""), at)
        self.mark()
        if self.state.get("task", "").startswith(_IMPORTED_TASK):
            self.state["imported"] = True
        elif not self.state.pop("automatic", False):
            if text.lstrip().startswith(f"<{_REPLY_TAG}>"):
                text = self.typed_answers(listed_in(text, _REPLY_TAG, "answer"))
            self.prompt(item_id or digest(*place, this_text), at, text)
            return
        self.tally.prompts += 1
        self.dialogue.commanded()

    def _command(self, record: Json, call: str, command: Json) -> None:
        if command.get("source") != "user_shell":
            self.dialogue.ran(call, _SHELL, target_of(command))
            self.shell_call(call, _SHELL, command, record.get("timestamp"))
            if command.get("status") == "declined" or command.get("exit_code") in _STOPPED:
                self.dialogue.shell.dropped(call)
            self._outcome(call, command, string(command.get("aggregated_output")))

    def _outcome(self, call: str, ended: Json, output: str) -> None:
        status = ended.get("status")
        if status == "declined":
            self.dialogue.rejected()
        elif status == "failed" or (status != "completed" and ended.get("exit_code")):
            self.dialogue.failed(call, output, command="command" in ended)
        else:
            self.dialogue.succeeded(call)

    def _response(self, record: Json, response: Json) -> None:
        kind, call = response.get("type"), name(response.get("call_id"))
        if kind == "function_call":
            arguments, _ = decode(string(response.get("arguments")))
            self.call(call, name(response.get("name")), arguments, record.get("timestamp"))
            if response.get("name") == "write_stdin" and arguments:
                self.dialogue.shell.continued(f"process {arguments.get('session_id')}", call)
        elif kind == "custom_tool_call":
            script = string(response.get("input"))
            self.dialogue.called(call, *_scripted(name(response.get("name")), script))
        elif kind == "function_call_output" and self.is_answer(call):
            self.dialogue.succeeded(call)
            given = mapping((decode(string(response.get("output")))[0] or {}).get("answers"))
            typed = self.typed_answers(mapping(each).get("answers") for each in given.values())
            self.prompt(call, self.time_of(record.get("timestamp")), typed)
        elif kind in ("function_call_output", "custom_tool_call_output"):
            self._output(call, string(response.get("output")))
        elif kind == "reasoning":
            self.dialogue.thought(text_of(response.get("summary")))
        elif kind == "message" and response.get("role") == "assistant":
            self.answer(text_of(response.get("content")))
        elif kind == "message":
            text = text_of(response.get("content"))
            is_developers = response.get("role") == "developer"
            if is_developers or "# AGENTS.md instructions" in text:
                source = "developer_instructions" if is_developers else "AGENTS.md"
                self.loaded.append(Loaded(source, self.time_of(record.get("timestamp")), text))

    def _output(self, call: str, output: str) -> None:
        if output.startswith("aborted"):
            self.dialogue.cut_short()
            return
        if output.startswith('{"output"'):  # the oldest clients
            whole = decode(output)[0] or {}
            code = mapping(whole.get("metadata")).get("exit_code")
            output = string(whole.get("output"))
        else:
            found = _EXIT_CODE.match(output)
            if found and not found[1]:
                self.dialogue.shell.continued(call, f"process {found[2]}")
            elif output.startswith("exec command rejected"):
                self.dialogue.shell.dropped(call)
            elif output.startswith("exec_command failed"):  # it could not be started
                self.dialogue.shell.failed(call, output)
            code, output = found and int(found[1] or 0), output.partition("Output:\n")[2]
        if code in _STOPPED:
            self.dialogue.shell.dropped(call)
        if code:
            self.dialogue.failed(call, output, command=True)
        else:
            self.dialogue.succeeded(call)


def _naming_part(text: str) -> str:
    """The part of a prompt that goes into its id, which must stay as stores have it."""
    heading = "## My request for Codex:"
    return text.rpartition(heading)[2] if text.lstrip().startswith("# ") else text


def _imported_from(log: Path, thread: str) -> tuple[Agent, str] | None:
    """The session of Claude Code's that a thread was made from, by Codex's list of imports."""
    for folder in log.parents[:5]:
        imports = mapping(beside.json_in(folder / "external_agent_session_imports.json"))
        for entry in mappings(imports.get("records")):
            if entry.get("imported_thread_id") == thread:
                return "claude", Path(name(entry.get("source_path"))).stem
    return None


def _scripted(tool: str, script: str) -> tuple[str, str]:
    """The tool and target of a call whose input is a patch, or JavaScript that calls tools."""
    if patched := _PATCHED_FILE.search(script):
        return _PATCH, patched[1]
    if command := _SCRIPTED_COMMAND.search(script):
        unescaped, _ = decode(f'{{"command": "{command[1]}"}}')
        return _SHELL, target_of(unescaped) or command[1]
    return tool, script
