"""Back ends that are programs: the user's Claude Code or Codex, or a command of their own."""

import json
import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from recalld.config import ModelSettings
from recalld.judge import child
from recalld.judge.backends import access, accounts
from recalld.judge.backends.failures import common_failure
from recalld.judge.backends.replies import anthropic_tokens, decoded, detail, field, tokens_in
from recalld.judge.budget import BYTES_PER_TOKEN
from recalld.judge.errors import BadAnswerError, BusyError, ModelError, RefusalError
from recalld.judge.own_calls import calls_directory
from recalld.judge.question import Reply, Request
from recalld.paths import Paths

# A child that saw these would speak to the service manager as the daemon, or take itself for
# part of the agent session in which the user ran recalld.
NOT_INHERITED = ("NOTIFY_SOCKET", "WATCHDOG_", "CLAUDECODE", "CLAUDE_CODE_ENTRYPOINT")

CLAUDE_ENVIRONMENT = {
    # Without this an `@path` in a quote is read from disk and sent, even with no tools.
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1",
    "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    # Retries and long thinking would spend tokens that the budget did not set aside.
    "CLAUDE_CODE_MAX_RETRIES": "0",
    "MAX_STRUCTURED_OUTPUT_RETRIES": "1",
    "MAX_THINKING_TOKENS": "0",
    "CLAUDE_CODE_EFFORT_LEVEL": "low",
}
CODEX_SETTINGS = (
    "project_doc_max_bytes=0",
    'approval_policy="never"',
    'web_search="disabled"',
    'model_reasoning_effort="low"',
    "agents.enabled=false",
    "analytics.enabled=false",
    "check_for_update_on_startup=false",
    "skills.include_instructions=false",
    "include_environment_context=false",
    "include_permissions_instructions=false",
    "tools.experimental_request_user_input.enabled=false",
)
CODEX_FEATURES = (
    *("hooks", "plugins", "apps", "memories", "shell_tool", "unified_exec", "multi_agent"),
    *("view_image", "goals", "sleep_tool", "image_generation"),
)

LOGGED_OUT = re.compile(r"not logged in|/login|\b401\b|unauthori[sz]ed|api key", re.IGNORECASE)
BUSY = re.compile(
    r"\b(?:429|5\d\d)\b|overloaded|rate.limit|"
    r"usage limit|hit your limit|high demand|connect|timed out",
    re.IGNORECASE,
)


async def send_command(request: Request, settings: ModelSettings, paths: Paths) -> Reply:
    arguments = access.command(settings, paths)
    stdin = json.dumps(request.as_json(), ensure_ascii=False) + "\n"
    # What it prints is what it is charged, so it may print no more than was set aside.
    limit = int(request.answer_tokens * BYTES_PER_TOKEN)
    extra = {"RECALLD_ANSWER_TOKENS": str(request.answer_tokens)}
    done = await _run(arguments, stdin, settings, paths, extra, limit)
    if done.status:
        # Its stderr is not shown, since a traceback may repeat the prompt.
        raise ModelError(
            f"model.command ({arguments[0]}) exited with status {done.status}.",
            "Run it by hand on a request from `recalld once --dry-run` to see why.",
            tokens=request.prompt_tokens,
        )
    return Reply(done.stdout)


async def send_claude(request: Request, settings: ModelSettings, paths: Paths) -> Reply:
    arguments = [
        *access.command(settings, paths),
        *("-p", "--no-session-persistence", "--tools", ""),
        *("--strict-mcp-config", "--disable-slash-commands"),
        *("--system-prompt", request.system),
        *("--output-format", "json", "--json-schema", json.dumps(request.schema)),
        *(("--model", settings.name) if settings.name else ()),
    ]
    extra = CLAUDE_ENVIRONMENT | {"CLAUDE_CODE_MAX_OUTPUT_TOKENS": str(request.answer_tokens)}
    if settings.base_url:
        extra |= dict.fromkeys(accounts.CLOUDS, "0") | {"ANTHROPIC_BASE_URL": settings.base_url}
    # An `env` block in the user's settings outranks the environment, and this one outranks that.
    # It is in a file because it may hold a key, and any user can read a program's arguments.
    with tempfile.NamedTemporaryFile("w", prefix="recalld-", suffix=".json") as pinned:
        json.dump({"env": accounts.claude_variables(paths) | extra}, pinned)
        pinned.flush()
        arguments += ["--settings", pinned.name]
        done = await _run([*arguments, "--safe-mode"], request.prompt, settings, paths, extra)
        if done.status and "--safe-mode" in done.stderr:  # a release from before that option
            older = [*arguments, "--setting-sources", ""]
            done = await _run(older, request.prompt, settings, paths, extra)
    return _claude_reply(done)


async def send_codex(request: Request, settings: ModelSettings, paths: Paths) -> Reply:
    with tempfile.TemporaryDirectory(prefix="recalld-") as scratch:
        system, schema, answer = (
            Path(scratch, name) for name in ("system.md", "schema.json", "answer.json")
        )
        system.write_text(request.system, encoding="utf-8")
        schema.write_text(json.dumps(request.schema), encoding="utf-8")
        overrides = [
            f"model_instructions_file={_toml(str(system))}",
            *CODEX_SETTINGS,
            *(f"features.{name}=false" for name in CODEX_FEATURES),
            *(f"{key}={_toml(value)}" for key, value in accounts.codex_login(paths).items()),
            *_codex_provider(settings),
        ]
        arguments = [
            *access.command(settings, paths),
            *("exec", "--ephemeral", "--ignore-user-config", "--ignore-rules"),
            *("--skip-git-repo-check", "-s", "read-only", "--json"),
            *("--output-schema", str(schema), "-o", str(answer)),
            *(("--model", settings.name) if settings.name else ()),
            *(word for override in overrides for word in ("-c", override)),
            "-",
        ]
        done = await _run(arguments, request.prompt, settings, paths)
        text = answer.read_text(encoding="utf-8", errors="replace") if answer.exists() else ""
    events = {str(field(event, "type")): event for event in map(decoded, done.stdout.split("\n"))}
    if done.status:
        message = field(events, "turn.failed", "error", "message") or _last_line(done.stderr)
        raise _failure("codex", message, login="Run `codex login`.")
    usage = field(events, "turn.completed", "usage")
    return Reply(text, tokens_in(usage, "input_tokens", "output_tokens"))


def _claude_reply(done: child.Finished) -> Reply:
    result = decoded(done.stdout)
    if isinstance(result, list):  # with the `verbose` setting, every message is printed
        result = field(result, -1)
    tokens = _claude_tokens(result)
    if field(result, "stop_reason") == "refusal":
        raise RefusalError("The model refused to answer.", tokens=tokens)
    # `subtype` says "success" even when nobody is logged in.
    if done.status or field(result, "is_error"):
        if tokens:
            raise BadAnswerError("claude gave no answer that fits the schema.", tokens=tokens)
        message = field(result, "result") or _last_line(done.stderr)
        raise _failure("claude", message, login="Run `claude` and log in.")
    answer = field(result, "structured_output")
    return Reply(
        str(field(result, "result") or "") if answer is None else json.dumps(answer), tokens
    )


def _claude_tokens(result: object) -> int | None:
    # After a failure `usage` is all zeros, and only the counts by model say what it cost.
    by_model = field(result, "modelUsage")
    names = ("inputTokens", "outputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
    usages = by_model.values() if isinstance(by_model, dict) else ()
    counted = sum(tokens_in(usage, *names) or 0 for usage in usages)
    return counted or anthropic_tokens(field(result, "usage"))


def _codex_provider(settings: ModelSettings) -> list[str]:
    """Codex is told to ignore the user's config, so a provider of their own must be named again."""
    if not settings.base_url:
        return []
    provider = {
        "name": '"recalld"',
        "base_url": _toml(settings.base_url),
        "wire_api": '"responses"',
        "request_max_retries": "0",
        "stream_max_retries": "0",
    }
    if settings.api_key_env:
        provider["env_key"] = _toml(settings.api_key_env)
    return [
        'model_provider="recalld"',
        *(f"model_providers.recalld.{key}={value}" for key, value in provider.items()),
    ]


def _failure(program: str, message: object, *, login: str) -> ModelError:
    cause = f"{program} failed{detail(message)}"
    if failure := common_failure(cause):
        return failure
    if LOGGED_OUT.search(cause):
        return ModelError(cause, login)
    if BUSY.search(cause):
        return BusyError(cause)
    return ModelError(cause, f"Check that `{program}` works in a terminal, and check model.name.")


async def _run(
    arguments: Sequence[str],
    stdin: str,
    settings: ModelSettings,
    paths: Paths,
    extra: Mapping[str, str] | None = None,
    limit: int = child.OUTPUT_LIMIT,
) -> child.Finished:
    directory = calls_directory(paths)
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    environ = {k: v for k, v in paths.environ.items() if not k.startswith(NOT_INHERITED)}
    environ |= {"PWD": str(directory), **(extra or {})}
    environ["PATH"] = access.search_path(settings, paths)
    return await child.run(arguments, stdin, directory=directory, environ=environ, limit=limit)


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
