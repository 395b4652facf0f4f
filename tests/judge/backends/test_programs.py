import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from recalld.config import ModelSettings
from recalld.judge.calls import send_all
from recalld.judge.errors import BadAnswerError, BusyError, ModelError, TooLongError
from recalld.judge.question import Reply, Request
from tests.support.home import eventually
from tests.support.judge import is_alive

REQUEST = Request("Be brief.", "标签 this.", {"type": "object"}, 500)


def send(home, stopping=None, **settings):
    chosen = ModelSettings(**settings)
    return send_all([REQUEST], chosen, home.paths, stopping or threading.Event())[0]


def shell(home, script, **settings):
    return send(home, backend="command", command=("sh", "-c", script), **settings)


def program(home, name, script):
    path = home.write(f"tools/{name}", f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def test_a_command_gets_exactly_system_prompt_and_schema(home):
    assert json.loads(shell(home, "cat").text) == {
        "system": "Be brief.",
        "prompt": "标签 this.",
        "schema": {"type": "object"},
    }


def test_a_command_runs_in_an_empty_directory_and_cannot_speak_for_the_daemon(home):
    home.env["NOTIFY_SOCKET"] = "unused"
    reply = shell(home, 'pwd; ls -A; echo "[$NOTIFY_SOCKET]"')
    assert reply == Reply(f"{home.paths.state_dir}/calls\n[]\n")


def test_a_command_is_found_from_home_or_on_the_recorded_path(home):
    program(home, "model", "echo found")
    assert send(home, backend="command", command=("~/tools/model",)).text == "found\n"
    recorded = str(home.path / "tools")
    assert send(home, backend="command", command=("model",), path=recorded).text == "found\n"


def test_a_missing_program_is_named(home):
    error = send(home, backend="command", command=("~/gone",))
    assert error.cause == f"{home.path}/gone could not be started: No such file or directory."


def test_a_failing_command_does_not_echo_the_prompt_into_status(home):
    error = shell(home, "cat >&2; exit 3")
    assert error.cause == "model.command (sh) exited with status 3."


def test_endless_output_is_cut_off(home):
    assert "printed more than" in shell(home, "yes").cause


@pytest.mark.parametrize("ending", ["echo {}", "wait"])
def test_nothing_outlives_a_call_that_ends_or_times_out(home, ending):
    outcome = shell(home, f"sleep 600 & echo $! >~/pid; {ending}", timeout_seconds=2)
    assert isinstance(outcome, BusyError if ending == "wait" else Reply)
    eventually(lambda: not is_alive(int((home.path / "pid").read_text())))


def test_stopping_abandons_a_call_and_ends_its_program(home):
    stopping, pid = threading.Event(), home.path / "pid"
    with ThreadPoolExecutor() as pool:
        call = pool.submit(shell, home, "echo $$ >~/pid; exec sleep 600", stopping=stopping)
        eventually(lambda: pid.exists() and pid.read_text())
        stopping.set()
    assert call.result() is None
    assert not is_alive(int(pid.read_text()))


def test_an_older_claude_is_isolated_by_the_option_that_it_has(home):
    script = """case "$*" in
        *--safe-mode*) echo "error: unknown option '--safe-mode'" >&2; exit 1;;
        *--setting-sources*) echo '{"is_error": false, "structured_output": {"ok": true}}';;
    esac"""
    executable = str(program(home, "claude", script))
    assert send(home, backend="claude", executable=executable) == Reply('{"ok": true}')


@pytest.mark.parametrize(
    ("result", "kind", "fix"),
    [
        ({"result": "Not logged in · Please run /login"}, ModelError, "log in"),
        ({"result": "API Error: 529 Overloaded"}, BusyError, "again later"),
        ({"result": "Credit balance is too low"}, ModelError, "billing"),
        ({"result": "Prompt is too long"}, TooLongError, "longer context"),
        ({"modelUsage": {"m": {"inputTokens": 900}}}, BadAnswerError, "again later"),
    ],
)
def test_claude_fails_while_its_subtype_says_success(home, result, kind, fix):
    printed = json.dumps({"subtype": "success", "is_error": True} | result)
    executable = str(program(home, "claude", f"printf %s '{printed}'"))
    error = send(home, backend="claude", executable=executable)
    assert type(error) is kind
    assert fix in error.fix


def test_a_command_is_told_how_long_its_answer_may_be_and_is_held_to_it(home):
    assert shell(home, "echo $RECALLD_ANSWER_TOKENS").text == "500\n"
    assert len(shell(home, "yes | head -c 1800").text) == 1_800
    assert "printed more than 1,800 bytes" in shell(home, "yes | head -c 1801").cause


def test_codex_is_told_where_its_login_is_and_nothing_else_of_the_users_config(home):
    home.write(".codex/config.toml", 'cli_auth_credentials_store = "keyring"\nnotify = ["bell"]\n')
    executable = program(home, "codex", 'printf "%s\\n" "$@" > ~/arguments')
    send(home, backend="codex", executable=str(executable))
    arguments = (home.path / "arguments").read_text()
    assert '\n-c\ncli_auth_credentials_store="keyring"\n' in arguments
    assert "bell" not in arguments
