"""Commands that run, inspect and steer the daemon."""

from typing import Any

import typer

from recalld.cli import client
from recalld.cli import status as status_output
from recalld.cli.output import AsJson, say
from recalld.daemon import protocol
from recalld.paths import Paths

PANEL = "The daemon"

commands = typer.Typer()


@commands.command(rich_help_panel=PANEL)
def run() -> None:
    """Run the daemon in the foreground."""
    from recalld.daemon import lifecycle

    lifecycle.run()


@commands.command(rich_help_panel=PANEL)
def status(as_json: AsJson = False) -> None:
    """Show the daemon's roots, progress, counts, runs, spending and problems.

    Exits 3 if the daemon is not running.
    """
    status_output.show(as_json=as_json)


@commands.command(rich_help_panel=PANEL)
def pause() -> None:
    """Stop reading logs and consolidating, until `resume` or a restart."""
    changed = _ask("pause")["changed"]
    say("Paused. `recalld resume` catches up." if changed else "Already paused.")


@commands.command(rich_help_panel=PANEL)
def resume() -> None:
    """Carry on after `pause`, reading whatever was logged meanwhile."""
    say("Resumed." if _ask("resume")["changed"] else "Not paused.")


@commands.command(rich_help_panel=PANEL)
def reload() -> None:
    """Make the daemon read its settings again. If they are wrong, it keeps the old ones."""
    _ask("reload")
    say("Reloaded.")


@commands.command(rich_help_panel=PANEL)
def stop() -> None:
    """Stop the daemon, and wait until it has gone."""
    say("Stopped." if client.stop_daemon(Paths()) else "The daemon is not running.")


def _ask(method: str) -> Any:
    return protocol.request(Paths().socket, method)
