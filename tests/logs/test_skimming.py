"""Skimming and reading in pieces must both give the turns of decoding every line at once."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recalld.agents.inline import turns_in
from recalld.logs import skimming
from tests.support.reading import START, Tailer
from tests.support.transcripts import REJECTED, ClaudeLog, CodexLog

TEXTS = st.sampled_from(
    [
        "no",
        "make",
        "ls",
        "Process running",
        "\n",
        " ok",
        "不对",
        "é",
        '"is_error":true',
        "Exit code: 1",
        "aborted",
        "x" * 3_000,
    ]
)


def native_result(log, text, **fields):
    """A result with its keys in the client's own order, which is the one that is skimmed."""
    result = {
        "tool_use_id": f"c{len(log.records) // 4}",
        "type": "tool_result",
        "content": text,
        **fields,
    }
    return log.message("user", [result])


def call(log, text):
    """Its id is shared with the results that come soon after."""
    use = {"type": "tool_use", "id": f"c{len(log.records) // 4}"}
    return use | {"name": "Read" if text == "ls" else "Bash", "input": {"command": text}}


def native_command(log, text, status):
    ended = {"source": "unified_exec_startup", "status": status, "aggregated_output": text}
    return log.item("CommandExecution", command=[text], parsed_cmd=[{"cmd": text}], **ended)


COMMON = [
    lambda log, text: log.user(text),
    lambda log, text: log.says(text),
    lambda log, text: log.thinks(text),
    lambda log, text: log.runs(text, text),
    lambda log, text: log.runs("make", text, exit_code=1),
    lambda log, text: log.edits(text),
    lambda log, text: log.interrupt(),
    lambda log, text: log.raw(json.dumps(log.records[-1], separators=(",", ":"))[:-9] + "}\n"),
]
CLAUDE = [
    native_result,
    lambda log, text: log.message(
        "user",
        [
            {"tool_use_id": "c", "type": "tool_result", "content": ""},
            {"type": "text", "text": text},
        ],
    ),
    lambda log, text: native_result(log, text, is_error=True),
    lambda log, text: native_result(log, f"Exit code 1\n{text}", is_error=True),
    lambda log, text: native_result(log, f"{REJECTED} the user said:\n{text}", is_error=True),
    lambda log, text: log.message("assistant", [call(log, text)]),
    lambda log, text: log.message("assistant", [{"type": "text", "text": text}, call(log, text)]),
    lambda log, text: log.message(
        "assistant", [{"type": "thinking", "thinking": text}, call(log, text)]
    ),
    lambda log, text: log.message("assistant", [call(log, text), {"type": "text", "text": text}]),
    lambda log, text: log.message("assistant", [call(log, text)], isSidechain=True),
    lambda log, text: log.queued(text),
    lambda log, text: log.rejects("rm", text),
    lambda log, text: log.append(
        {"type": "queue-operation", "operation": "enqueue", "content": text}
    ),
    lambda log, text: log.append({"type": "queue-operation", "operation": "remove"}),
]
CODEX = [
    lambda log, text: log.response(
        "function_call", name="shell", arguments=json.dumps({"cmd": text}), call_id="c"
    ),
    lambda log, text: log.response("function_call_output", call_id="c", output=text),
    lambda log, text: log.response("custom_tool_call", call_id="c", name="exec", input=text),
    lambda log, text: native_command(log, text, "completed"),
    lambda log, text: native_command(log, text, "failed"),
]


def scripts(steps):
    return st.lists(st.tuples(st.sampled_from(COMMON + steps), TEXTS), max_size=25)


def check(log, agent, script, cuts):
    log.user("start")
    for step, text in script:
        step(log, text)
    data = log.user("end").path.read_bytes()
    decoded = turns_in(data.replace(b"\n", b" \n"), agent)  # no layout takes a trailing space

    assert turns_in(data, agent) == decoded

    log.path.write_bytes(b"")
    tailer = Tailer(log.path, agent)
    for cut in [*sorted(int(cut * len(data)) for cut in cuts), len(data)]:
        log.raw(data[log.path.stat().st_size : cut])
        tailer.read()
    assert tailer.turns == decoded
    slow = log.path.with_suffix(".slow.jsonl")
    slow.write_bytes(data.replace(b"\n", b" \n"))
    assert tailer.calls == Tailer(slow, agent).read().calls


@settings(max_examples=150)
@given(scripts(CLAUDE), st.lists(st.floats(0, 1), max_size=8))
def test_claude(home, script, cuts):
    check(ClaudeLog(home, "/src/shop", at=START), "claude", script, cuts)


def test_a_note_beside_a_result_keeps_the_words_on_both_sides_of_it(home):
    log = ClaudeLog(home, "/src/shop", at=START).user("start").says("Looking.").says("May I?")
    result = {"tool_use_id": "c", "type": "tool_result", "content": ""}
    log.message("user", [result, {"type": "text", "text": "yes, but keep the tests"}])
    log.thinks("They want the tests.").says("Kept.").says("Done.")

    _, turn = turns_in(log.path.read_bytes(), "claude")

    assert (turn.before, turn.thinking, turn.reply) == ("May I?", "They want the tests.", "Kept.")


@settings(max_examples=150)
@given(scripts(CODEX), st.lists(st.floats(0, 1), max_size=8), st.booleans())
def test_codex(home, script, cuts, legacy):
    check(CodexLog(home, "/src/shop", at=START, legacy=legacy), "codex", script, cuts)


@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_routine_work_is_not_decoded(home, monkeypatch, agent):
    is_claude = agent == "claude"
    log = ClaudeLog(home, "/src") if is_claude else CodexLog(home, "/src", legacy=True)
    log.user("go")
    for _ in range(100):
        log.thinks("Hm.").says("Next.")
        if is_claude:
            native_result(log.message("assistant", [call(log, "ls")]), "ok")
        else:
            log.response("function_call", name="view", call_id="c", arguments="{}")
            log.response("function_call_output", call_id="c", output="Exit code: 0")
    decoded, decode = [], skimming.decode
    monkeypatch.setattr(skimming, "decode", lambda line: decoded.append(line) or decode(line))

    turns = turns_in(log.user("stop").path.read_bytes(), agent)

    assert turns[1].action.result == "ok"
    assert len(decoded) < 12
