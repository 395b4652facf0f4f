import socket
import threading
import time
from email.utils import formatdate

import pytest

from recalld.config import ModelSettings
from recalld.judge.calls import send_all
from recalld.judge.errors import BadAnswerError, BusyError, ModelError, RefusalError, TooLongError
from recalld.judge.question import Reply, Request
from tests.support.model_api import (
    CannedApi,
    Response,
    anthropic_error,
    anthropic_message,
    openai_completion,
    openai_error,
)

SCHEMA = {"type": "object", "properties": {}, "required": [], "additionalProperties": False}
REQUEST = Request("Be brief.", "Label this.", SCHEMA, 500)
KEY = "only-a-test-key"


@pytest.fixture
def send(home):
    home.env |= {"ANTHROPIC_API_KEY": KEY, "OPENAI_API_KEY": KEY}

    def send(backend, url, request=REQUEST, **more):
        settings = ModelSettings(backend=backend, name="middling", base_url=url, **more)
        return send_all([request], settings, home.paths, threading.Event())[0]

    return send


@pytest.mark.parametrize("suffix", ["", "/", "/v1"])
def test_anthropic_gets_a_messages_request_and_cached_tokens_count(send, suffix):
    with CannedApi(anthropic_message("{}")) as api:
        assert send("anthropic", api.url + suffix) == Reply("{}", 934)
    (got,) = api.received
    assert got.path == "/v1/messages"
    assert (got.headers["x-api-key"], got.headers["anthropic-version"]) == (KEY, "2023-06-01")
    assert got.body == {
        "model": "middling",
        "max_tokens": 500,
        "system": "Be brief.",
        "messages": [{"role": "user", "content": "Label this."}],
        "output_config": {"format": {"type": "json_schema", "schema": SCHEMA}, "effort": "low"},
    }


def test_openai_gets_a_strict_chat_completion_request(send):
    with CannedApi(openai_completion("{}")) as api:
        assert send("openai", f"{api.url}/v1") == Reply("{}", 934)
    (got,) = api.received
    assert (got.path, got.headers["authorization"]) == ("/v1/chat/completions", f"Bearer {KEY}")
    assert [message["role"] for message in got.body["messages"]] == ["system", "user"]
    assert (got.body["max_tokens"], got.body["reasoning_effort"]) == (500, "low")
    assert got.body["response_format"] == {
        "type": "json_schema",
        "json_schema": {"name": "answer", "strict": True, "schema": SCHEMA},
    }


def test_a_reasoning_model_gets_its_own_name_for_the_limit(send):
    message = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    refusal = openai_error(400, "invalid_request_error", "unsupported_parameter", message)
    with CannedApi(refusal, openai_completion("{}")) as api:
        assert send("openai", api.url).text == "{}"
    assert api.received[1].body["max_completion_tokens"] == 500
    assert "max_tokens" not in api.received[1].body


def test_a_local_server_needs_no_key_no_usage_and_no_proxy(home, send, monkeypatch):
    del home.env["OPENAI_API_KEY"]
    bare = Response(200, {"choices": [{"message": {"content": "{}"}}]})
    with CannedApi(bare) as api, CannedApi(bare) as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        assert send("openai", api.url) == Reply("{}", None)
    assert "authorization" not in api.received[0].headers
    assert not proxy.received


def test_a_missing_key_is_named_before_anything_is_sent(send):
    with CannedApi(openai_completion("{}")) as api:
        error = send("openai", api.url, api_key_env="TEAM_KEY")
    assert "$TEAM_KEY is not set" in error.cause
    assert not api.received


FAILURES = [
    ("anthropic", anthropic_error(401, "authentication_error", "invalid x-api-key"), ModelError),
    ("anthropic", anthropic_error(404, "not_found_error", "model: middling"), ModelError),
    ("anthropic", anthropic_error(400, "invalid_request_error", "credit balance"), ModelError),
    ("anthropic", anthropic_error(413, "request_too_large", "Too large"), TooLongError),
    ("anthropic", anthropic_error(429, "rate_limit_error", "Slow down"), BusyError),
    ("anthropic", anthropic_error(500, "api_error", "Internal server error"), BusyError),
    ("anthropic", anthropic_error(529, "overloaded_error", "Overloaded"), BusyError),
    ("anthropic", anthropic_message("", "refusal"), RefusalError),
    ("anthropic", anthropic_message('{"verd', "max_tokens"), BadAnswerError),
    ("openai", openai_error(401, "invalid_request_error", "invalid_api_key", KEY), ModelError),
    ("openai", openai_error(429, "insufficient_quota", "insufficient_quota", "Quota"), ModelError),
    ("openai", openai_error(429, "tokens", "rate_limit_exceeded", "Rate limit"), BusyError),
    ("openai", openai_error(400, "invalid_request", "context_length_exceeded", ""), TooLongError),
    ("openai", openai_error(400, "exceed_context_size_error", 400, "Too big"), TooLongError),
    ("openai", openai_error(500, "server_error", 500, "Context size exceeded"), TooLongError),
    ("openai", Response(400, {"message": "The maximum context length is 4096"}), TooLongError),
    ("openai", openai_error(429, "tokens", None, "Slow down, or see /billing"), BusyError),
    ("anthropic", anthropic_error(400, "invalid_request", "prompt is too long"), TooLongError),
    ("openai", openai_error(503, "server_error", None, "Overloaded"), BusyError),
    ("openai", openai_completion(None, refusal="I can't help with that."), RefusalError),
    ("openai", openai_completion(None, "content_filter"), RefusalError),
    ("openai", openai_completion('{"verd', "length"), BadAnswerError),
    ("openai", Response(404, {"error": "model 'middling' not found"}), ModelError),
    ("openai", Response(502, b"<html>Bad Gateway</html>"), BusyError),
    ("openai", Response(307, headers={"Location": "/elsewhere"}), ModelError),
    ("openai", Response(0), BusyError),
]  # fmt: skip


@pytest.mark.parametrize(("backend", "response", "kind"), FAILURES)
def test_each_failure_is_told_apart_and_has_a_remedy(send, backend, response, kind):
    with CannedApi(response) as api:
        error = send(backend, api.url)
    assert type(error) is kind
    assert error.fix
    assert KEY not in str(error)
    assert len(api.received) == 1


def test_a_refusal_is_still_paid_for(send):
    with CannedApi(anthropic_message("", "refusal")) as api:
        assert send("anthropic", api.url).tokens == 934


@pytest.mark.parametrize("backend", ["anthropic", "openai"])
@pytest.mark.parametrize("body", [b"", b"<html>", [], {"choices": []}, {"content": 3, "usage": 1}])
def test_a_success_of_any_other_shape_is_an_empty_reply(send, backend, body):
    with CannedApi(Response(200, body)) as api:
        assert send(backend, api.url) == Reply("", None)


@pytest.mark.parametrize(("header", "seconds"), [("17", 17), ("nan", 0), ("-4", 0), ("soon", 0)])
def test_retry_after_in_seconds(send, header, seconds):
    with CannedApi(Response(429, headers={"Retry-After": header})) as api:
        assert send("openai", api.url).retry_after == seconds


def test_retry_after_as_a_date(send):
    header = formatdate(time.time() + 7_200, usegmt=True)
    with CannedApi(Response(503, headers={"Retry-After": header})) as api:
        assert 3_600 < send("openai", api.url).retry_after <= 7_200


def test_a_server_that_is_down_costs_nothing_and_one_that_hangs_is_cut_off(send):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        down = send("openai", url)
        listener.listen()
        hung = send("openai", url, timeout_seconds=0.3)
    assert (type(down), down.tokens) == (BusyError, 0)
    assert (hung.cause, hung.tokens) == ("The call timed out after 0.3 s.", None)


def test_a_base_url_without_a_scheme_is_explained(send):
    assert send("openai", "no-scheme/v1").cause == "model.base_url is not a URL."


@pytest.mark.parametrize(
    ("backend", "refusal"),
    [
        ("anthropic", anthropic_error(400, "invalid_request_error", "No effort parameter here")),
        ("openai", openai_error(400, "api_error", None, '"middling" does not support thinking')),
        ("openai", openai_error(500, "api_error", None, 'think value "low" is not supported')),
        ("openai", Response(422, {"detail": [{"type": "extra_forbidden"}]})),
    ],
)
def test_a_server_that_refuses_an_effort_is_asked_without_one(send, backend, refusal):
    success = anthropic_message("{}") if backend == "anthropic" else openai_completion("{}")
    with CannedApi(refusal, success) as api:
        assert send(backend, api.url).text == "{}"
    assert ["effort" in str(got.body) for got in api.received] == [True, False]
    with CannedApi(refusal) as api:
        assert "model.name" in send(backend, api.url).fix
    assert len(api.received) == 2


@pytest.mark.parametrize(
    "response",
    [
        Response(402),
        anthropic_error(403, "billing_error", "Not now"),
        anthropic_error(
            400, "invalid_request_error", "You reached your specified API usage limits"
        ),
        openai_error(400, "invalid_request_error", "billing_hard_limit_reached", "No more"),
        openai_error(429, "insufficient_quota", None, "No more"),
    ],
)
def test_an_account_that_cannot_pay_is_told_so(send, response):
    with CannedApi(response) as api:
        assert "billing" in send("openai", api.url).fix


@pytest.mark.parametrize(
    ("read", "kind"),
    [
        (2_050, TooLongError),
        (4_096, TooLongError),
        (2_900, TooLongError),
        (3_700, Reply),
        (9, Reply),
    ],
)
def test_a_prompt_that_was_cut_without_a_word_is_noticed(send, read, kind):
    completion = openai_completion("{}")
    completion.body["usage"]["prompt_tokens"] = read
    with CannedApi(completion) as api:
        outcome = send("openai", api.url, Request("", "word " * 3_600, SCHEMA, 500))
    assert (type(outcome), outcome.tokens) == (kind, read + 34)
