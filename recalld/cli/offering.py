"""Offering an agent CLI as the judge, and recording the answer. Nothing is sent without a yes."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import tomlkit
import typer

from recalld.cli import client
from recalld.cli.output import say
from recalld.config import ModelSettings, Settings
from recalld.config_sources import is_given
from recalld.daemon import environment, protocol
from recalld.disk import safe
from recalld.errors import UsageError
from recalld.formats.views import plural
from recalld.judge.discovery import Offer, find_offers
from recalld.masking import mask
from recalld.model import Json
from recalld.paths import Paths

LATER = """\
The judge stays off, and you will not be asked again. `recalld judge on` turns it on, and
`recalld judge skill` adds a /remember command that does the same work only when you run it."""


def open_offers(paths: Paths, settings: Settings) -> list[Offer]:
    """The agent CLIs to offer: none if the user has chosen already, either way."""
    is_chosen = is_given(paths, "model", "backend")
    offers = [] if is_chosen else find_offers(paths)
    return [] if offers and _estimate(paths, offers[0])["declined"] else offers


def choose(paths: Paths, settings: Settings, offers: list[Offer], *, service: bool) -> Offer | None:
    """Say what each would send and cost, and ask. A no to them all is remembered."""
    config = paths.abbreviate(paths.config_file)
    for offer in offers:
        say(f"\n{terms(paths, settings, offer, service=service)}")
        answer = confirm(f"Use {offer.title}, and save that in {config}?")
        if answer is not False:
            return offer if answer else None
    with client.Session(paths) as session:
        session.call("judge_decline")
    say(LATER)
    return None


def terms(paths: Paths, settings: Settings, offer: Offer, *, service: bool) -> str:
    """What was found without a model, and what this one would be sent and cost."""
    cost = _estimate(paths, offer)
    days = -(-cost["history"] // max(settings.model.daily_tokens, 1))
    spread = f", over {days} days or so" if days > 1 else ""
    rows = [
        f"Without a model, recalld has loaded {plural(cost['loaded'], 'line')}.",
        disclosure(paths, settings, offer, service=service),
        f"Your history ({plural(cost['turns'], 'message')}):"
        f" about {round(cost['history'], -2):,} tokens{spread}.",
    ]
    if cost["turns_a_day"]:
        usual = plural(cost["turns_a_day"], "message")
        rows.append(f"A usual day ({usual}): about {round(cost['day'], -2):,} tokens.")
    return "\n".join(rows)


def turn_on(paths: Paths, settings: Settings, offer: Offer) -> None:
    """Outside `install`, which alone saves a key for the service."""
    record(paths, settings, offer.settings)
    if kept := environment.secrets(paths, switched(settings, offer.backend)):
        say(f"A service would not see {', '.join(kept)}: `recalld install` carries it over.")


def named_offer(paths: Paths, backend: str) -> Offer:
    for offer in find_offers(paths):
        if offer.backend == backend:
            return offer
    raise UsageError(
        f"`{backend}` is not on PATH, so nothing was changed.",
        "Install it and log in, or do not name it.",
    )


def disclosure(paths: Paths, settings: Settings, offer: Offer, *, service: bool) -> str:
    model = switched(settings, offer.backend)
    if not service:
        return offer.disclosure(model, paths)
    as_service = Paths({**paths.environ, **environment.read(environment.users_file(paths))})
    words = offer.disclosure(model, as_service)
    if kept := environment.secrets(paths, model):
        file = paths.abbreviate(environment.secrets_file(paths))
        words += f"\nFor the service, {', '.join(kept)} would be saved in {file}."
    return words


def switched(settings: Settings, backend: str) -> ModelSettings:
    changes: Json = dict.fromkeys(_outdated(settings, backend), "") | {"backend": backend}
    return replace(settings.model, **changes)


def _outdated(settings: Settings, backend: str) -> list[str]:
    """The keys that were set for another back end, and would send this one's calls astray."""
    if backend == "none" or settings.model.backend in ("none", backend):
        return []
    return [key for key in ("base_url", "api_key_env", "name") if getattr(settings.model, key)]


def record(paths: Paths, settings: Settings, values: Mapping[str, str]) -> None:
    backend = values["backend"]
    outdated = _outdated(settings, backend)

    def change(text: str | None) -> str:
        document = tomlkit.parse(text or "")
        table = document.setdefault("model", tomlkit.table())
        table.update(values)
        for key in outdated:
            table.pop(key, None)
        return tomlkit.dumps(document)

    safe.edit(paths.config_file, change, within=safe.ANYWHERE)
    say(f'Set model.backend to "{backend}" in {paths.abbreviate(paths.config_file)}.')
    for key in outdated:
        was = getattr(settings.model, key)
        say(f'Removed model.{key} = "{mask(was)}", which was for {settings.model.backend}.')
    with suppress(protocol.NotRunningError):
        protocol.request(paths.socket, "reload")


def confirm(question: str) -> bool | None:
    """None if nobody is there to answer."""
    try:
        return typer.confirm(question, default=False)
    except typer.Abort as abort:
        if isinstance(abort.__context__, KeyboardInterrupt):
            raise
        say()
        return None


def _estimate(paths: Paths, offer: Offer) -> Json:
    with client.Session(paths) as session:
        estimate: Json = session.call("judge_estimate", backend=offer.backend)
    return estimate
