"""Back ends over HTTP: Anthropic's Messages API, and any server for OpenAI's Chat Completions."""

import math
import re
import time
from collections.abc import Mapping
from email.utils import mktime_tz, parsedate_tz
from typing import Any

import httpx

from recalld.config import ModelSettings
from recalld.judge.backends.access import api_key
from recalld.judge.backends.failures import common_failure
from recalld.judge.backends.replies import anthropic_tokens, decoded, detail, field, tokens_in
from recalld.judge.errors import BadAnswerError, BusyError, ModelError, RefusalError, TooLongError
from recalld.judge.question import Reply, Request, estimate_tokens
from recalld.model import Json
from recalld.paths import Paths

ANTHROPIC_URL = "https://api.anthropic.com"
OPENAI_URL = "https://api.openai.com/v1"
ANTHROPIC_VERSION = "2023-06-01"
BODY_LIMIT = 4 * 1024 * 1024
LOOPBACK = ("localhost", "127.0.0.1", "::1")
# No context is shorter, so a smaller count of a prompt's tokens says nothing about a cut.
SHORTEST_CONTEXT = 1_000


class _BadRequestError(ModelError):
    """The server did not take the request as it was put. That costs nothing."""


async def send_anthropic(request: Request, settings: ModelSettings, paths: Paths) -> Reply:
    key = api_key(settings, paths)
    headers = {"anthropic-version": ANTHROPIC_VERSION} | ({"x-api-key": key} if key else {})
    base = (settings.base_url or ANTHROPIC_URL).rstrip("/").removesuffix("/v1")
    output = {"format": {"type": "json_schema", "schema": request.schema}}
    body = {
        "model": settings.name,
        "max_tokens": request.answer_tokens,
        "system": request.system,
        "messages": [{"role": "user", "content": request.prompt}],
        "output_config": output | {"effort": "low"},
    }
    try:
        message = await _post(f"{base}/v1/messages", headers, body, key)
    except _BadRequestError:  # not every model takes an effort
        message = await _post(f"{base}/v1/messages", headers, body | {"output_config": output}, key)
    tokens = anthropic_tokens(field(message, "usage"))
    reason = field(message, "stop_reason")
    if reason == "model_context_window_exceeded":
        raise TooLongError("The model's context was full before its answer ended.", tokens=tokens)
    _check_ending(refused=reason == "refusal", cut=reason == "max_tokens", tokens=tokens)
    blocks = field(message, "content")
    texts = [field(block, "text") for block in blocks] if isinstance(blocks, list) else []
    return Reply("".join(text for text in texts if isinstance(text, str)), tokens)


async def send_openai(request: Request, settings: ModelSettings, paths: Paths) -> Reply:
    key = api_key(settings, paths)
    headers = {"authorization": f"Bearer {key}"} if key else {}
    url = f"{(settings.base_url or OPENAI_URL).rstrip('/')}/chat/completions"
    form = {"name": "answer", "strict": True, "schema": request.schema}
    body = {
        "model": settings.name,
        "messages": [
            {"role": "system", "content": request.system},
            {"role": "user", "content": request.prompt},
        ],
        "response_format": {"type": "json_schema", "json_schema": form},
        # Ollama silently ignores the newer name for the limit, and OpenAI's reasoning models refuse
        # the older one. So the older goes first: a refusal is free, and no limit at all is not.
        "max_tokens": request.answer_tokens,
        "reasoning_effort": "low",
    }
    completion = await _negotiate(url, headers, body, key)
    tokens = tokens_in(field(completion, "usage"), "prompt_tokens", "completion_tokens")
    read = tokens_in(field(completion, "usage"), "prompt_tokens")
    if settings.base_url and read and _was_cut(request, read):
        raise TooLongError(f"The server read only {read:,} tokens of the prompt.", tokens=tokens)
    choice = field(completion, "choices", 0)
    reason = field(choice, "finish_reason")
    refused = reason == "content_filter" or bool(field(choice, "message", "refusal"))
    _check_ending(refused=refused, cut=reason == "length", tokens=tokens)
    content = field(choice, "message", "content")
    return Reply(content if isinstance(content, str) else "", tokens)


async def _negotiate(url: str, headers: Mapping[str, str], body: Json, key: str) -> Any:
    """Post a completion, giving up in turn each field that the server does not take."""
    while True:
        try:
            return await _post(url, headers, body, key)
        except _BadRequestError as error:
            if "max_completion_tokens" in error.cause and "max_tokens" in body:
                body["max_completion_tokens"] = body.pop("max_tokens")
            # Servers refuse the effort in many words, some of which do not name it.
            elif body.pop("reasoning_effort", None) is None:
                raise


def _was_cut(request: Request, read: int) -> bool:
    """Whether a server dropped part of the prompt without a word, as Ollama does.

    It keeps half of its context, or in older releases all of it, which is a power of two.
    Otherwise only a count far below the estimate is a sign, since tokenizers differ.
    """
    expected = estimate_tokens(request.system + request.prompt)
    is_round = abs(read - 2 ** round(math.log2(read))) <= 4
    return SHORTEST_CONTEXT <= read < expected * (1 if is_round else 0.62)


def _check_ending(*, refused: bool, cut: bool, tokens: int | None) -> None:
    if refused:
        raise RefusalError("The model refused to answer.", tokens=tokens)
    if cut:
        raise BadAnswerError("The model's answer was cut off at its token limit.", tokens=tokens)


async def _post(url: str, headers: Mapping[str, str], body: Json, key: str) -> Any:
    try:
        # A proxy from the environment must not carry a local model's prompts off the machine.
        local = httpx.URL(url).host in LOOPBACK
        async with (
            httpx.AsyncClient(timeout=None, trust_env=not local) as client,
            client.stream("POST", url, headers=headers, json=body) as response,
        ):
            content = bytearray()
            async for chunk in response.aiter_bytes():
                content += chunk
                if len(content) > BODY_LIMIT:
                    raise BadAnswerError(f"The server sent more than {BODY_LIMIT:,} bytes.")
    except (httpx.InvalidURL, httpx.UnsupportedProtocol):
        raise ModelError(
            "model.base_url is not a URL.", 'Write it like "http://localhost:11434/v1".'
        ) from None
    except (ImportError, ValueError) as error:
        raise ModelError(
            f"The proxy settings cannot be used{detail(error)}",
            "Check $HTTPS_PROXY and $ALL_PROXY.",
        ) from None
    except (httpx.ConnectError, httpx.ProxyError) as error:
        raise BusyError(
            f"The server could not be reached{detail(error)}",
            "Check the network and model.base_url. recalld will try again later.",
        ) from None
    except httpx.HTTPError as error:
        # The model may have done its work before the line dropped, so this one is paid for.
        raise BusyError(f"The server's answer broke off{detail(error)}", tokens=None) from None
    if not response.is_success:
        # Some servers repeat a wrong key in full.
        shown = content.replace(key.encode(), b"[key]") if len(key) > 8 else content
        raise _rejection(response, decoded(bytes(shown)))
    return decoded(bytes(content))


def _rejection(response: httpx.Response, body: Any) -> ModelError:
    status = response.status_code
    error = field(body, "error")
    message = error if isinstance(error, str) else field(error, "message") or field(body, "message")
    cause = f"The server answered {status}{detail(message or response.reason_phrase)}"
    code = field(error, "code")
    if failure := common_failure(cause, f"{code} {field(error, 'type')}", status):
        return failure
    if status in (401, 403):
        return ModelError(cause, "Check the API key, and model.api_key_env.")
    if code in ("content_filter", "invalid_prompt"):
        return RefusalError(cause, tokens=0)
    if status in (400, 422) or (
        status == 500 and re.search(r"think value|reasoning.effort", cause)
    ):
        return _BadRequestError(cause, "Check model.name and model.base_url.")
    if status in (408, 409, 429) or status >= 500:
        return BusyError(cause, retry_after=_retry_after(response.headers.get("retry-after", "")))
    return ModelError(cause, "Check model.name and model.base_url.")


def _retry_after(header: str) -> float:
    """Seconds to wait, from a header that holds either a number or a date."""
    try:
        seconds = float(header)
    except ValueError:
        date = parsedate_tz(header)
        seconds = mktime_tz(date) - time.time() if date and date[0] <= 9999 else 0.0
    return max(seconds, 0.0) if math.isfinite(seconds) else 0.0
