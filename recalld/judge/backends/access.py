"""What a back end needs before any call: its program, or its key."""

from recalld.config import ModelSettings
from recalld.judge.errors import ModelError
from recalld.paths import Paths

KEY_VARIABLES = {"anthropic": "ANTHROPIC_API_KEY", "openai": "OPENAI_API_KEY"}


def command(settings: ModelSettings, paths: Paths) -> list[str]:
    """The program of a back end that is one, with any arguments that the user gave it."""
    is_own = settings.backend == "command"
    words = settings.command if is_own else (settings.executable or settings.backend,)
    return [str(paths.expand(word)) if word.startswith("~/") else word for word in words]


def search_path(settings: ModelSettings, paths: Paths) -> str:
    return ":".join(filter(None, (settings.path, paths.environ.get("PATH", "/usr/bin:/bin"))))


def api_key(settings: ModelSettings, paths: Paths) -> str:
    """The key for an HTTP back end. A server of the user's own may need none."""
    variable = settings.api_key_env or KEY_VARIABLES[settings.backend]
    key = paths.environ.get(variable, "").strip()
    if not key and (settings.api_key_env or not settings.base_url):
        raise ModelError(
            f"${variable} is not set where recalld runs.",
            "Set it, and for the service run `recalld install` again in that shell.",
        )
    if not (key.isascii() and key.isprintable()):
        raise ModelError(f"${variable} holds characters that no key has.", "Set it again.")
    return key
