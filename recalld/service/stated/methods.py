"""The use cases of stated memory."""

from collections.abc import Callable
from typing import Any

METHODS: dict[str, Callable[..., Any]] = {}
