import re
import tomllib
from pathlib import Path

import pytest

from recalld.config import Settings
from recalld.config_sources import is_given, load_settings, validator
from recalld.errors import SetupError

EXAMPLE = Path(__file__).parents[1] / "config.example.toml"
WITHOUT_DEFAULTS = {
    ("sync", "folder"),
    ("logs", "entrypoints"),
    ("logs", "scan_seconds"),
    ("screen", "weights"),
    ("screen", "threshold"),
    ("projects", "groups"),
    ("files", "agents"),
    ("memory", "inboxes"),
}


def refusal(home):
    with pytest.raises(SetupError) as caught:
        load_settings(home.paths)
    return str(caught.value)


def test_no_file_is_needed(home):
    assert load_settings(home.paths).rules.hot_sessions == 5


def test_the_example_has_every_setting_with_its_default(home):
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", EXAMPLE.read_text())
    defaults = validator().dump_python(Settings(), mode="json")
    shown = tomllib.loads(uncommented)
    assert {name: set(keys) for name, keys in shown.items()} == {
        name: set(keys) for name, keys in defaults.items()
    }
    differing = {
        (name, key)
        for name in shown
        for key in shown[name]
        if shown[name][key] != defaults[name][key]
    }
    assert differing == WITHOUT_DEFAULTS
    home.configure(uncommented)
    assert load_settings(home.paths).screen.threshold == 0.5


def test_a_variable_overrides_one_key_of_the_file(home):
    home.configure("[rules]\nhot_sessions = 7\nquiet_days = 9\n")
    home.env |= {"RECALLD_RULES__HOT_SESSIONS": "4", "RECALLD_LOGS__ROOTS": '["~/logs"]'}
    settings = load_settings(home.paths)
    assert (settings.rules.hot_sessions, settings.rules.quiet_days) == (4, 9)
    assert settings.logs.roots == (f"{home.path}/logs",)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_the_file_is_read_however_it_was_saved(home, encoding, line_end):
    home.configure(f'[projects]{line_end}exclude = ["~/café"]'.encode(encoding))
    assert load_settings(home.paths).projects.exclude == (f"{home.path}/café",)


@pytest.mark.parametrize(
    ("toml", "expected"),
    [
        ("[rules]\nhot_session = 3", ["`rules.hot_session`", "Did you mean `rules.hot_sessions`?"]),
        ("hot_sessions = 3", ["`hot_sessions`", "Did you mean `rules.hot_sessions`?"]),
        ("[project]\nexclude = []", ["`project`", "Did you mean `projects`?"]),
        ("[rules]\nhot_sessions = 0", ["`rules.hot_sessions`", "greater than or equal to 1"]),
        ("[rules]\nhot_sessions = true", ["`rules.hot_sessions`", "a number"]),
        ('[projects]\nexclude = "~/a"', ["`projects.exclude`", "must be a list"]),
        ('[projects]\nexclude = ["a"]', ["`projects.exclude`", "must start with / or ~/"]),
        ('[projects]\nquotes = "no"', ["`projects.quotes`", "'auto', 'always' or 'never'"]),
        ('[model]\nbackend = "command"', ["`model`", "needs `command`"]),
        ("rules = 3", ["`rules`", "must be a section"]),
        ("[rules\n", ["not valid TOML", "line 1"]),
        (b"\x81\0\0", ["not a text file", "UTF-8"]),
    ],
)
def test_an_error_names_the_file_the_key_and_the_fix(home, toml, expected):
    file = home.configure(toml)
    message = refusal(home)
    assert [part for part in [str(file), *expected] if part not in message] == []


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("RECALLD_RULES_HOT_SESSIONS", "3", "RECALLD_RULES__HOT_SESSIONS"),
        ("RECALLD_RULES__HOT_SESSIONS", "many", "valid integer"),
        ("RECALLD_LOGS__ROOTS", "~/logs", '["a", "b"]'),
    ],
)
def test_a_bad_variable_is_named(home, name, value, expected):
    home.env[name] = value
    assert name in refusal(home)
    assert expected in refusal(home)


def test_a_wrong_value_is_not_repeated(home):
    home.configure('[model]\ndaily_tokens = "pasted-secret"')
    assert "pasted-secret" not in refusal(home)


def test_a_folder_in_place_of_the_file_is_not_taken_for_no_settings(home):
    home.paths.config_file.mkdir(parents=True)
    assert "Cannot read" in refusal(home)


def test_paths_cover_what_is_below_them_and_nothing_beside(home):
    home.configure('[projects]\ninclude = ["~/src"]\nexclude = ["~/src/api", "~/src/client-*"]')
    chosen = load_settings(home.paths).projects
    names = ["src/shop", "src/api-docs", "src/api", "src/api/v2", "src/client-a/web", "other"]
    assert [name for name in names if chosen.admits(f"{home.path}/{name}")] == names[:2]


def test_groups_may_be_named_or_listed(home):
    for groups in ['{ acme = ["~/acme"] }', '[["~/acme"]]']:
        home.configure(f"[projects]\ngroups = {groups}")
        chosen = load_settings(home.paths).projects
        assert chosen.group_of(f"{home.path}/acme/web")
        assert chosen.group_of(f"{home.path}/own") == ""


@pytest.mark.parametrize(
    "toml",
    [
        "a = " + "[" * 5_000 + "]" * 5_000,
        "a = " + "{a = " * 5_000 + "1" + "}" * 5_000,
        "[projects.groups" + ".a" * 3_000 + "]",
        "a = " + "9" * 5_000,
    ],
    ids=["lists", "tables", "keys", "digits"],
)
def test_a_monstrous_value_is_an_error_that_names_the_file(home, toml):
    assert str(home.configure(toml)) in refusal(home)


def test_a_deeply_nested_variable_is_named(home):
    home.env["RECALLD_PROJECTS__EXCLUDE"] = "[" * 5_000 + "]" * 5_000
    assert "RECALLD_PROJECTS__EXCLUDE" in refusal(home)


def test_a_variable_of_null_unsets_what_the_file_chose(home):
    home.configure('[files]\nagents = ["codex"]')
    home.env["RECALLD_FILES__AGENTS"] = "null"
    assert load_settings(home.paths).files.agents is None


def test_a_setting_at_its_default_still_counts_as_given(home):
    assert not is_given(home.paths, "model", "backend")
    home.configure('[model]\nbackend = "none"')
    assert is_given(home.paths, "model", "backend")
