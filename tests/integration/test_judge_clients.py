"""The `claude` and `codex` back ends, through the real CLIs and the real `recalld once`."""

import json
import threading

import pytest

from recalld.config_sources import load_settings
from recalld.judge.calls import send_all
from recalld.judge.errors import TooLongError
from recalld.judge.question import Request
from tests.support.clients import DUMMY_KEY
from tests.support.mock_model import Call
from tests.support.model_api import CannedApi, anthropic_error
from tests.support.transcripts import ClaudeLog

pytestmark = [pytest.mark.integration, pytest.mark.parametrize("agent", ["claude", "codex"])]

PRIVATE = "the contents of a private file"


def configure(home, clients, agent, url):
    home.env |= clients.environment(agent) | {"JUDGE_KEY": DUMMY_KEY}
    home.configure(f"""
        [model]
        backend = "{agent}"
        name = "middling"
        executable = "{clients.executable(agent)}"
        base_url = "{url}{"/v1" if agent == "codex" else ""}"
        api_key_env = "JUDGE_KEY"
        retries = 0
    """)


def transcripts(home):
    return {path for path in home.path.rglob("*.jsonl*") if path.is_file()}


def test_a_verdict_arrives_with_no_transcript_hook_or_attachment(home, model, clients, agent):
    private = home.write("private.txt", PRIVATE)
    hook = {"hooks": [{"type": "command", "command": f"touch {home.path}/hooked"}]}
    hooks = {"hooks": {"SessionStart": [hook], "UserPromptSubmit": [hook], "Stop": [hook]}}
    home.write(".claude/settings.json", json.dumps(hooks))
    home.write(".claude/CLAUDE.md", PRIVATE)
    log = ClaudeLog(home, home.repository()).says("Done.")
    log.user(f"you didn't run the tests, see @{private} for how").says("You're right.")
    configure(home, clients, agent, model.url)
    answer = {"corrections": [], "own_slips": [1], "lessons": []}
    model.script(Call("StructuredOutput", answer) if agent == "claude" else json.dumps(answer))

    home.run("once")

    (request,) = model.requests
    assert request.body["model"] == "middling"
    assert f"@{private}" in request.text
    assert PRIVATE not in request.text
    assert set(request.tools) <= {"StructuredOutput", "apply_patch"}
    assert [turn["friction"] for turn in home.json("turns")] == [False]
    assert transcripts(home) == {log.path}
    assert not (home.path / "hooked").exists()

    home.run("once")
    assert len(model.requests) == 1


@pytest.mark.parametrize(
    ("response", "remedy"),
    [
        (anthropic_error(401, "authentication_error", "invalid x-api-key"), "log"),
        (anthropic_error(429, "rate_limit_error", "Slow down"), "try again later"),
        (
            anthropic_error(400, "invalid_request_error", "Your credit balance is too low"),
            "Add credit",
        ),
    ],
)
def test_a_failure_is_reported_and_the_offline_result_stands(
    home, clients, agent, response, remedy
):
    ClaudeLog(home, home.repository()).says("Done.").user("you didn't run the tests")
    with CannedApi(response) as api:
        configure(home, clients, agent, api.url)
        report = " ".join(home.run("once").stdout.split())
    assert len(api.received) == 1
    assert remedy in report.partition(f"{agent} failed")[2]
    assert [turn["friction"] for turn in home.json("turns")] == [True]


def send(home):
    request = Request("Be brief.", "Label this.", {"type": "object"}, 700)
    return send_all([request], load_settings(home.paths).model, home.paths, threading.Event())[0]


def test_the_users_own_settings_change_neither_where_a_call_goes_nor_its_cost(
    home, model, clients, agent
):
    configure(home, clients, agent, model.url)
    with CannedApi(anthropic_error(401, "authentication_error", "Wrong server")) as other:
        variables = {
            "ANTHROPIC_BASE_URL": other.url,
            "CLAUDE_CODE_EFFORT_LEVEL": "high",
            "CLAUDE_CODE_MAX_OUTPUT_TOKENS": "32000",
        }
        home.write(".claude/settings.json", json.dumps({"env": variables}))
        config = 'model_reasoning_effort = "high"\ncli_auth_credentials_store = "ephemeral"\n'
        home.write(".codex/config.toml", config)
        send(home)
    assert not other.received
    body = model.requests[0].body
    assert body["output_config" if agent == "claude" else "reasoning"]["effort"] == "low"
    assert agent == "codex" or body["max_tokens"] == 700


def test_an_overflow_is_known_as_one(home, clients, agent):
    words = {
        "claude": "prompt is too long: 9 tokens > 8 maximum",
        "codex": "Over the context window",
    }
    with CannedApi(anthropic_error(400, "invalid_request_error", words[agent])) as api:
        configure(home, clients, agent, api.url)
        assert type(send(home)) is TooLongError
