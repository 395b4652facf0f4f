from tests.support.lessons import LINT, teach


def test_changes_lists_each_file_with_its_diff(home, recalld):
    shop = home.repository("shop")
    home.write(shop / "AGENT.md", "# Shop\n")
    assert home.run("changes").stdout == "recalld has written nothing.\n"
    teach(home, shop, LINT, days_ago=1)
    recalld.once()

    shown = home.run("changes", ".", cwd=shop).stdout
    assert "sections   ~/src/shop/AGENT.md" in shown
    assert " # Shop\n+\n+<!-- MEMORY:START -->\n" in shown
    assert "~/src/shop/.git/info/exclude" in shown
    assert "~/.claude" not in shown
    assert str(home.path / ".claude/rules/recalld.md") in [c["path"] for c in home.json("changes")]


def test_purge_without_a_path_takes_the_current_project(home, recalld):
    shop = home.repository("shop", {"web/app.js": ""})
    teach(home, shop, LINT, days_ago=1)
    recalld.once()
    home.run("purge", cwd=shop, expect=2)
    assert home.json("purge", "--project", cwd=shop / "web")["turns"] == 10
    assert recalld.call("turns") == []
