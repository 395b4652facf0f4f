from pathlib import Path

from recalld.paths import Paths


def test_the_usual_variables_move_things():
    paths = Paths(
        {
            "HOME": "/h",
            "XDG_CONFIG_HOME": "/c",
            "XDG_STATE_HOME": "/s",
            "CLAUDE_CONFIG_DIR": "~/claude",
            "CODEX_HOME": "/codex",
        }
    )
    assert paths.config_file == Path("/c/recalld/config.toml")
    assert paths.database == Path("/s/recalld/recalld.db")
    assert (paths.claude_dir, paths.codex_dir) == (Path("/h/claude"), Path("/codex"))


def test_a_relative_xdg_value_is_ignored():
    paths = Paths({"HOME": "/h", "XDG_STATE_HOME": "state"})
    assert paths.state_dir == Path("/h/.local/state/recalld")


def test_an_open_state_directory_is_closed(home):
    home.paths.state_dir.mkdir(parents=True, mode=0o755)
    home.paths.make_state_dir()
    assert home.paths.state_dir.stat().st_mode & 0o777 == 0o700
