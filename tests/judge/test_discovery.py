from recalld.config import ModelSettings
from recalld.judge.discovery import fault, find_offers


def install(home, name):
    path = home.write(name, "#!/bin/sh\n")
    path.chmod(0o755)
    return path


def test_an_offer_records_the_absolute_path_and_where_node_is(home):
    codex, node = install(home, "npm/bin/codex"), install(home, "nvm/bin/node")
    home.env["PATH"] = f"{node.parent}:{codex.parent}"
    (offer,) = find_offers(home.paths)
    assert offer.settings == {
        "backend": "codex",
        "executable": str(codex),
        "path": f"{codex.parent}:{node.parent}:/usr/bin:/bin",
    }
    assert "at most 25,000 tokens a day" in offer.disclosure(ModelSettings(daily_tokens=25_000))


def test_claude_is_found_where_its_installer_puts_it_but_never_in_the_current_directory(home):
    claude = install(home, ".local/bin/claude")
    install(home, "codex")
    home.env["PATH"] = ".:"
    assert [offer.executable for offer in find_offers(home.paths)] == [str(claude)]


def test_faults_are_found_without_a_call(home):
    install(home, "tools/model")

    def cause(**settings):
        found = fault(ModelSettings(**settings), home.paths)
        return found and found.cause

    assert cause() is None
    assert cause(backend="command", command=("~/tools/model",)) is None
    assert cause(backend="openai", name="m", base_url="http://127.0.0.1:1") is None
    assert (
        cause(backend="anthropic", name="m") == "$ANTHROPIC_API_KEY is not set where recalld runs."
    )
    assert "gone was not found" in cause(backend="claude", executable="~/gone")
