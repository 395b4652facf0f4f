import sqlite3
from contextlib import closing

import pytest

from recalld.store.backup import backup_path
from tests.support.lessons import LINT, UV, loaded, teach


def overwrite_header(data):
    return b"not a database" * 10 + data[140:]


def overwrite_tables(data):
    return data[:32768] + b"\xff" * (len(data) - 32768)


def cut_short(data):
    return data[: len(data) // 2]


def empty(data):
    return b""


def spoil_a_rule(data):
    return data.replace(b'"status":', b'"status"!')


def spoil_an_encoding(data):
    return data.replace(b'"status":', b'"stat\xffs":')


@pytest.mark.parametrize(
    "damage",
    [overwrite_header, overwrite_tables, cut_short, empty, spoil_a_rule, spoil_an_encoding],
)
def test_a_damaged_store_is_set_aside_and_nothing_is_lost(home, recalld, damage):
    shop = home.repository()
    gone = teach(home, shop, LINT, days_ago=2)
    recalld.once()
    home.run("reject", "ag-001")
    for log in gone:
        log.path.unlink()
    teach(home, shop, [UV] * 5, days_ago=1)
    recalld.once()
    turns = recalld.call("turns")

    database = home.paths.database
    damaged = damage(database.read_bytes())
    database.write_bytes(damaged)
    assert "The database was damaged" in recalld.once()
    assert [turn["id"] for turn in recalld.call("turns")] == [turn["id"] for turn in turns]
    vetoed, tool = recalld.call("rules")
    assert (vetoed["status"], tool["status"]) == ("rejected", "hot")
    assert tool["rule"] in loaded(shop)

    (aside,) = home.paths.state_dir.glob("*.damaged-*[0-9]")
    assert aside.read_bytes() == damaged
    aside.unlink()
    assert "damaged" not in recalld.once()


def test_a_store_that_has_gone_is_restored_with_its_vetoes(home, recalld):
    teach(home, home.repository(), LINT, days_ago=1)
    recalld.once()
    home.run("reject", "ag-001")
    home.paths.database.unlink()
    assert "The last backup was restored" in recalld.once()
    assert recalld.rule()["status"] == "rejected"


def test_a_spoilt_row_that_nothing_reads_stays_out_of_the_backup(home, recalld):
    teach(home, home.repository(), LINT, days_ago=1)
    recalld.once()
    database = home.paths.database
    database.write_bytes(database.read_bytes().replace(b'"previous":""', b'"previous"!""'))
    home.run("reject", "ag-001")
    assert b'"previous"!' not in backup_path(database).read_bytes()
    assert recalld.rule()["status"] == "rejected"


def test_with_the_backup_damaged_too_the_logs_are_read_again(home, recalld):
    teach(home, home.repository(), LINT, days_ago=1)
    recalld.once()
    for file in (home.paths.database, backup_path(home.paths.database)):
        file.write_bytes(overwrite_header(file.read_bytes()))
    assert "no sound backup" in recalld.once()
    assert recalld.rule()["status"] == "hot"


def test_a_store_from_a_newer_version_is_refused_untouched(home, recalld):
    recalld.once()
    with closing(sqlite3.connect(home.paths.database)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = home.paths.database.read_bytes()
    refusal = home.run("once", expect=78).stderr
    assert "newer recalld" in refusal
    assert "Upgrade" in refusal
    assert home.paths.database.read_bytes() == before
