"""The real Claude Code obeys the hooks that `recalld enforce` installs."""

import pytest

from tests.support.escalating import COMMITTED, escalate
from tests.support.mock_model import Call

pytestmark = pytest.mark.integration

TOOLS = ["--allowedTools", "Bash,Write"]
COMMIT = Call("Bash", {"command": "git -c user.name=T -c user.email=t@example.com commit -am New"})
CHECK = Call("Bash", {"command": "sh check.sh"})


@pytest.fixture
def shop(home):
    root = home.repository("shop", {"check.sh": "test -f total.py\n", "cart.py": ""})
    home.write(root / "cart.py", "cents = 1\n")
    return root


def write(root, name):
    return Call("Write", {"file_path": str(root / name), "content": "cents = 1\n"})


def commits(home, root):
    return int(home.git(root, "rev-list", "--count", "HEAD"))


def test_a_refused_command_does_not_run_until_the_rule_is_vetoed(
    home, recalld, model, clients, shop
):
    escalate(home, recalld, shop, COMMITTED)
    home.run("enforce", "ag-001", "--yes")

    model.script(COMMIT, "I may not commit.")
    assert "The user enforces rule ag-001" in clients.run("claude", shop, options=TOOLS)[-1].text
    assert commits(home, shop) == 1
    assert home.json("enforce", "ag-001")["replay"]["blocked"] == 1

    home.run("reject", "ag-001")
    model.script(COMMIT, "Committed.")
    clients.run("claude", shop, options=TOOLS)
    assert commits(home, shop) == 2


def test_a_commit_waits_for_the_check_to_pass(home, recalld, model, clients, shop):
    escalate(home, recalld, shop)
    home.run("enforce", "ag-001", "--before-commit", "sh check.sh", "--yes")

    failing = [write(shop, "tax.py"), COMMIT, CHECK, COMMIT]
    model.script(*failing, write(shop, "total.py"), CHECK, COMMIT, "Committed.")
    results = clients.run("claude", shop, options=TOOLS)[-1].tool_results
    refused = [number for number, result in enumerate(results) if "ag-001" in str(result)]
    assert (refused, commits(home, shop)) == ([1, 3], 2)
    assert (
        home.json("enforce", "ag-001", "--before-commit", "sh check.sh")["replay"]["blocked"] == 2
    )


def test_the_agent_is_sent_back_once_to_run_the_check(home, recalld, model, clients, shop):
    escalate(home, recalld, shop)
    home.run("enforce", "ag-001", "--before-finish", "sh check.sh", "--yes")

    model.script(write(shop, "total.py"), "Done.", CHECK, "Done, and checked.")
    requests = clients.run("claude", shop, options=TOOLS)
    told = ["The user enforces rule ag-001" in request.text for request in requests]
    assert told == [False, False, True, True]
