from contextlib import closing

import pytest

from recalld.store import cursors, problems
from recalld.store.database import Database

pytestmark = pytest.mark.integration


@pytest.mark.parametrize("agent", ["claude", "codex", "opencode", "gemini"])
def test_a_real_headless_run_is_found_and_is_no_turn(home, clients, agent):
    clients.set_up(agent)
    clients.run(agent, home.repository(), "no, you didn't run the tests")

    home.run("once")

    with closing(Database(home.paths.database)) as db:
        assert cursors.counts(db) == {agent: {"logs": 1, "skipped_lines": 0, "repaired_lines": 0}}
        assert problems.current(db) == []
    assert home.json("turns") == []
