import json
import subprocess
import sys

from recalld.cli.status import render
from tests.support.daemon import running
from tests.support.transcripts import ClaudeLog

NOW = 1_800_000_000


def test_without_a_daemon_it_exits_3_and_writes_nothing(home):
    assert "not running" in home.run("status", expect=3).stderr
    assert json.loads(home.run("status", "--json", expect=3).stdout) == {"running": False}
    for command in ("pause", "resume", "reload"):
        home.run(command, expect=3)
    assert home.run("stop").stdout == "The daemon is not running.\n"
    assert list(home.path.iterdir()) == []


def test_it_reports_what_the_daemon_has_read(home):
    project = home.repository()
    for _ in range(2):
        ClaudeLog(home, project).correction("you didn't run the tests").raw("{broken\n")
    with running(home) as daemon:
        daemon.wait_until_watching()
        status = home.json("status")

    root = str(home.path / ".claude/projects")
    assert status["roots"] == [{"path": root, "agent": "claude", "watching": True}]
    assert status["logs"] == {"claude": {"logs": 2, "skipped_lines": 2, "repaired_lines": 0}}
    assert status["counts"] == {
        "turns": 4,
        "friction": 2,
        "conversations": 2,
        "projects": 1,
        "rules": {"observing": 1, "hot": 0, "escalated": 0, "rejected": 0},
    }
    assert status["started"] <= status["last_run"] < status["next_run"]
    assert (status["spending"]["tokens_today"], status["problems"]) == (0, [])


def test_the_text_shows_spending_and_problems_and_no_terminal_escape(home):
    status = {
        "version": "1.2.3",
        "pid": 77,
        "state": "settling",
        "paused": False,
        "progress": None,
        "roots": [{"path": str(home.path / "logs"), "agent": None, "watching": False}],
        "logs": {"codex": {"logs": 40, "skipped_lines": 1, "repaired_lines": 0}},
        "counts": {
            "turns": 1200,
            "friction": 90,
            "conversations": 31,
            "projects": 1,
            "rules": {"observing": 4, "hot": 2, "rejected": 0},
        },
        "last_run": NOW - 7_200,
        "next_run": NOW + 8,
        "spending": {
            "backend": "claude",
            "tokens_today": 4_500,
            "daily_tokens": 100_000,
            "turns_waiting": 12,
            "rules_waiting": 1,
            "stashes_waiting": 0,
            "paused_until": NOW + 300,
        },
        "problems": [{"subject": "/a\x1b[2J\udce9", "cause": "Unreadable.", "fix": "Mend it."}],
    }
    lines = render(status, home.paths, NOW).splitlines()
    assert lines[:6] == [
        "recalld 1.2.3 is running, waiting for new turns to settle (pid 77)",
        "",
        "Roots     ~/logs (any format, scanned)",
        "Logs      codex: 40 logs, 1 line skipped",
        "Read      1,200 turns (90 with friction) in 31 conversations and 1 project",
        "Rules     4 observing, 2 hot",
    ]
    assert lines[6].endswith("(2 h ago)")
    assert lines[7].endswith("(in 8 s)")
    assert lines[8:10] == [
        "Model     claude: 4,500 of 100,000 tokens used today",
        "          waiting: 12 turns, 1 rule, 0 stashes",
    ]
    assert lines[-3:] == ["  /a [2J ", "    Unreadable.", "    Fix: Mend it."]


def test_status_and_the_hook_import_only_the_standard_library(home):
    probe = """
import atexit, sys
before = set(sys.modules)
atexit.register(lambda: print(*{name.split(".")[0] for name in set(sys.modules) - before}))
from recalld.cli.main import main
main()
"""
    for arguments in (["status"], ["hook", "pre-write"]):
        command = [sys.executable, "-c", probe, *arguments]
        done = subprocess.run(command, input="{}", capture_output=True, text=True)
        assert set(done.stdout.split()) - sys.stdlib_module_names == {"recalld"}


def test_a_mistyped_hook_does_not_block_the_agent(home):
    assert "Usage" in home.run("hook", "pre-wrote", expect=1).stderr
