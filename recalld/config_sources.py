"""Read the settings from config.toml and `RECALLD_SECTION__KEY` variables, which win.

An error names the file or variable, the key and the fix. It never repeats a value, which may be
a secret that was pasted in the wrong place.
"""

import difflib
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_type_hints

from recalld import decoding
from recalld.config import Settings
from recalld.errors import SetupError
from recalld.model import Json
from recalld.paths import Paths

if TYPE_CHECKING:
    from pydantic import TypeAdapter

_PREFIX = "RECALLD_"
_EXAMPLE = "config.example.toml lists every setting."
_EXPECTED = {
    "tuple_type": 'must be a list, such as ["a", "b"]',
    "dataclass_type": "must be a section, with its name in square brackets on a line of its own",
    "dict_type": "must be a table of names and lists",
}


def load_settings(paths: Paths) -> Settings:
    values, overrides = _given(paths)
    if not values:
        return Settings()
    from pydantic import ValidationError

    try:
        return validator().validate_python(values, context={"paths": paths})
    except ValidationError as invalid:
        raise _explain(invalid.errors()[0], paths.config_file, overrides) from None


def is_given(paths: Paths, section: str, key: str) -> bool:
    """Whether the user has set something, even if to its default."""
    return key in _given(paths)[0].get(section, {})


@cache
def validator() -> "TypeAdapter[Settings]":
    from pydantic import TypeAdapter

    from recalld import config_checks

    adapter = TypeAdapter(Settings)
    adapter.rebuild(_types_namespace=vars(config_checks))
    return adapter


def read_settings_file(path: Path) -> str:
    """The text of a file that configures recalld, however an editor saved it."""
    try:
        decoded = decoding.decode(path.read_bytes())
    except OSError as error:
        raise SetupError(
            f"Cannot read {path}: {error.strerror}.", "Make it a readable file."
        ) from None
    if decoded is None or "\0" in decoded.text:
        raise SetupError(f"{path} is not a text file.", "Save it as plain text, in UTF-8.")
    return decoded.text.replace("\r\n", "\n").replace("\r", "\n")


def _given(paths: Paths) -> tuple[Json, dict[str, Json]]:
    """All that is set, and the part of it that comes from variables."""
    values = _from_file(paths.config_file)
    overrides = _from_environment(paths.environ)
    for section, keys in overrides.items():
        if isinstance(values.setdefault(section, {}), dict):
            values[section] |= keys
    return values, overrides


def _from_file(path: Path) -> Json:
    if not (path.exists() or path.is_symlink()):
        return {}
    try:
        return tomllib.loads(read_settings_file(path))
    except tomllib.TOMLDecodeError as error:
        raise SetupError(
            f"{path} is not valid TOML: {error}.",
            'Correct that line. Text goes in straight quotes, as in key = "text".',
        ) from None
    except (RecursionError, ValueError):
        raise SetupError(
            f"{path} has a value that is nested too deeply or is too long to read.",
            f"Remove that value. {_EXAMPLE}",
        ) from None


def _from_environment(environ: Mapping[str, str]) -> dict[str, Json]:
    known = {_variable(key) for key in _all_keys()}
    sections = tuple(_variable(section) for section in vars(Settings()))
    ours = {
        name: value
        for name, value in environ.items()
        if name.startswith(sections) or (name.startswith(_PREFIX) and "__" in name)
    }
    for name in sorted(ours.keys() - known):
        raise SetupError(f"The variable {name} names no setting.", _suggest(name, known))
    overrides: dict[str, Json] = {}
    for name, value in ours.items():
        for section, keys in _parse_variable(name, value).items():
            overrides.setdefault(section, {}).update(keys)
    return overrides


def _parse_variable(name: str, value: str) -> Json:
    # Imported here because few runs have a variable, and it takes longer than all the rest.
    from pydantic import create_model
    from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsError

    from recalld import config_checks

    section, key = name.removeprefix(_PREFIX).lower().split("__")
    kinds = get_type_hints(type(getattr(Settings(), section)), localns=vars(config_checks))
    field: Json = {"value": kinds[key]}
    source = EnvSettingsSource(create_model("Variable", __base__=BaseSettings, **field))
    source.env_vars = {"value": value}
    try:
        return {section: {key: source().get("value")}}
    except (SettingsError, RecursionError):
        raise SetupError(
            f"The variable {name} is not valid JSON.", 'Write a list as ["a", "b"].'
        ) from None


def _explain(error: Mapping[str, Any], file: Path, overrides: Mapping[str, Json]) -> SetupError:
    section, name, *_ = (*map(str, error["loc"]), "")
    key = f"{section}.{name}" if name else section
    where = f"The variable {_variable(key)}" if name in overrides.get(section, {}) else str(file)
    if error["type"] == "unexpected_keyword_argument":
        misplaced = [known for known in _all_keys() if known.endswith(f".{name or section}")]
        fix = _suggest(key, misplaced or [*_all_keys(), *vars(Settings())], bool(misplaced))
        return SetupError(f"{where}: `{key}` is not a setting.", fix)
    reason = _EXPECTED.get(error["type"]) or "is wrong: " + (
        error["msg"].removeprefix("Value error, ").replace("Input should", "it should", 1)
    )
    return SetupError(f"{where}: `{key}` {reason}.", "Correct it, or remove it for the default.")


def _suggest(wrong: str, choices: Iterable[str], certain: bool = False) -> str:
    nearest = difflib.get_close_matches(wrong, sorted(choices), 1, 0 if certain else 0.6)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"Remove it. {_EXAMPLE}"


def _all_keys() -> list[str]:
    return [f"{name}.{key}" for name, section in asdict(Settings()).items() for key in section]


def _variable(key: str) -> str:
    return _PREFIX + key.replace(".", "__").upper()
