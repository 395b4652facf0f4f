"""Options whose value may be left out, which typer has no way to declare."""

from typing import Any

from typer.core import TyperCommand


def with_optional_value(option: str, default: str) -> type[TyperCommand]:
    """A class of command in which `option` alone means `option=default`."""

    class Command(TyperCommand):
        def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
            filled = [
                f"{option}={default}"
                if word == option and following.startswith("-") and following != "-"
                else word
                for word, following in zip(args, [*args[1:], "--"], strict=False)
            ]
            return super().parse_args(ctx, filled)

    return Command
