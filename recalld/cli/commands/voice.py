"""`recalld voice`."""

import os
from typing import Annotated

import typer

from recalld.cli import client
from recalld.cli.output import AsJson, print_json, say, warn
from recalld.cli.whereabouts import working_directory
from recalld.errors import UsageError
from recalld.paths import Paths

commands = typer.Typer()


@commands.command(rich_help_panel="Notes")
def voice(
    directory: Annotated[
        str, typer.Argument(metavar="[DIR]", help="A project. Default: all of them.")
    ] = "",
    project: Annotated[
        bool, typer.Option("--project", help="Only one project: DIR, or this one.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Show how you talk to agents: your phrases, what dissatisfies you, your aims and style."""
    if directory and not os.path.isdir(directory):
        raise UsageError(f"There is no folder {directory}.", "Give a project's path.")
    chosen = os.path.abspath(directory or working_directory()) if directory or project else ""
    profile = client.call("voice", directory=chosen)
    if as_json:
        print_json(profile)
        return
    say(profile["text"].rstrip())
    warn(f"\nKept in {Paths().abbreviate(profile['file'])}.")
