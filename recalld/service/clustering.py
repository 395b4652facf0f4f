"""Put each new or changed turn in the cluster that it is evidence for.

A turn that teaches a lesson joins that lesson's cluster. Any other joins its near-repeats, and
unites their clusters if it is near several, so the grouping does not depend on reading order.
"""

from dataclasses import replace

from recalld.friction import lexical
from recalld.ledger import keys, life
from recalld.service.app import App
from recalld.store import clusters, rules, turns
from recalld.store.turns import StoredTurn

_BATCH = 500


def place_turns(app: App) -> None:
    while not app.stopping.is_set():
        with app.exclusive(), app.db.transaction():
            batch = turns.unplaced(app.db, _BATCH)
            for stored in batch:
                _place(app, stored)
        if len(batch) < _BATCH:
            return


def is_common(app: App, cluster: str) -> bool:
    """Whether a cluster's lesson has fixed wording, which says nothing about any project."""
    phrasings = app.assessor.catalogue.phrasings(keys.lesson_of(cluster))
    return bool(phrasings) and phrasings[0].wording == "catalogue"


def merge_clusters(app: App, source: str, target: str) -> None:
    """Unite two clusters' conversations under `target`, now and for later evidence.

    The entry of `source` stays in the ledger, pointing to its successor, which inherits a veto.
    """
    if source == target:
        return
    absorbed, successor = rules.of_cluster(app.db, source), rules.of_cluster(app.db, target)
    now = app.now()
    with app.db.transaction():
        clusters.redirect(app.db, source, target)
        if absorbed and successor is None:
            rules.save(app.db, replace(absorbed, cluster=target))
        elif absorbed and successor:
            for rule in life.merge(absorbed, successor, now):
                rules.save(app.db, rule)


def _place(app: App, stored: StoredTurn) -> None:
    assessment = stored.assessment
    group = app.settings.projects.group_of(stored.project)
    near_keys: list[str] = []
    if stored.dismissed or assessment.self_suspect or not (assessment.lesson or assessment.terms):
        cluster = ""
    elif assessment.lesson:
        is_walled = not is_common(app, assessment.lesson)
        cluster = keys.walled(assessment.lesson, group if is_walled else "")
    else:
        similarity = app.settings.rules.similarity
        near_keys = [
            keys.walled(key, group) for key in lexical.index_keys(assessment.terms, similarity)
        ]
        cluster = _join_near_repeats(app, assessment.terms, near_keys) or keys.walled(
            keys.for_repeats(lexical.slug(assessment.terms), assessment.terms), group
        )
    destination = cluster and clusters.destination(app.db, cluster, stored.project)
    clusters.place(app.db, stored.key, destination, near_keys)


def _join_near_repeats(app: App, terms: tuple[str, ...], near_keys: list[str]) -> str:
    near: set[str] = set()
    for cluster, other in clusters.neighbours(app.db, near_keys):
        if cluster not in near and lexical.near(terms, other, app.settings.rules.similarity):
            near.add(cluster)
    # A cluster that the user merged into a lesson leads, then one that has a ledger entry.
    survivor, *others = sorted(
        near, key=lambda key: (keys.is_repeats(key), not rules.of_cluster(app.db, key), key)
    ) or [""]
    for other_cluster in filter(keys.is_repeats, others):
        merge_clusters(app, other_cluster, survivor)
    return survivor
