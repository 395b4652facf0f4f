"""Stated memory, as the real Claude Code receives it."""

import pytest

from tests.support.memory import Project
from tests.support.mock_model import Call

pytestmark = pytest.mark.integration

GUIDE = "Build with the heron script."


def test_working_memory_does_not_stop_agents_md_loading(home, clients):
    shop = Project(home, files={"AGENTS.md": f"{GUIDE}\n", "web/AGENTS.md": "Use the egret kit.\n"})
    assert clients.loaded("claude", shop.root).count(GUIDE) == 1

    shop.run("note", "Always ask before deleting a branch", "--to", "CLAUDE.local.md")

    sent = clients.loaded("claude", shop.root)
    assert sent.count(GUIDE) == 1
    assert sent.count("Always ask before deleting a branch") == 1
    below = clients.loaded("claude", shop.root / "web")
    assert below.count("Use the egret kit.") == 1
    assert shop.is_clean


def test_a_captured_claim_arrives_once_wherever_claude_code_starts(home, clients):
    shop = Project(home, files={"web/index.html": ""})
    spare = home.path / "src" / "spare"
    home.git(shop.root, "worktree", "add", "-q", spare)
    shop.says("From now on sign each release tag", "In all my projects, always write plain prose")
    shop.says("Yes, one bundled pull request was the right call")
    shop.run("once")

    for directory in (shop.root, shop.root / "web", spare):
        sent = clients.loaded("claude", directory)
        assert sent.count("Sign each release tag.") == 1
        assert sent.count("always write plain prose") == 1
        assert "bundled pull request" not in sent


def test_an_unconfirmed_claim_does_not_arrive_although_it_is_the_only_one(home, clients):
    shop = Project(home)
    shop.write(
        shop.auto_memory / "birds.md", "---\nname: birds\n---\n\nBuilds are named for birds.\n"
    )
    shop.says("Yes, one bundled pull request was the right call")
    shop.run("once")
    assert len(shop.captured) == 2

    sent = clients.loaded("claude", shop.root)
    assert "bundled pull request" not in sent
    assert sent.count("named for birds") == 1


def test_a_path_scoped_claim_arrives_with_a_file_that_it_covers(home, clients, model):
    shop = Project(home, files={"web/index.html": "<p>\n"})
    shop.says("From now on, in web/ use the egret kit")
    shop.run("once")

    model.script(Call("Read", {"file_path": str(shop.root / "web/index.html")}), "Done.")
    before, after = clients.run("claude", shop.root, "Look")
    assert (before.text.count("egret kit"), after.text.count("egret kit")) == (0, 1)


def test_the_hook_denies_a_bad_write_and_allows_a_good_one(home, recalld, clients, model):
    shop = Project(home)
    recalld.call("install_pre_write_hook")
    bad, good = shop.root / "memory/bad.md", shop.root / "memory/good.md"
    model.script(
        Call("Write", {"file_path": str(bad), "content": "The worker has PID 48213\n"}),
        Call("Write", {"file_path": str(good), "content": "Never deploy on a Friday\n"}),
        "Done.",
    )
    requests = clients.run("claude", shop.root, "Take notes", options=["--allowedTools", "Write"])

    assert "No Volatile State" in str(requests[-1].tool_results)
    assert (bad.exists(), good.exists()) == (False, True)
