"""Trouble with the disk, the store, the clock and recalld's own code, in a running daemon."""

import resource
import sys
from pathlib import Path

import pytest

from tests.support.daemon import HURRIED, running
from tests.support.home import eventually
from tests.support.lessons import DAY, LINT, teach

# Moves the wall clock by the seconds in ~/jump, and leaves the monotonic one alone.
MOVABLE_CLOCK = """
import datetime, os, time
true_time = time.time
time.time = lambda: true_time() + float(os.readlink(os.path.expanduser("~/jump")))
class Moved(datetime.datetime):
    @classmethod
    def now(cls, tz=None):
        return cls.fromtimestamp(time.time(), tz)
import apscheduler.executors.base, apscheduler.schedulers.base, recalld.daemon.schedule
apscheduler.executors.base.datetime = apscheduler.schedulers.base.datetime = Moved
recalld.daemon.schedule.datetime = Moved
"""

# A bug whose message quotes the transcript, for as long as ~/buggy exists.
BUG = """
import os, recalld.daemon.{module} as module
working = module.{function}
def buggy(*arguments, **options):
    if os.path.exists(os.path.expanduser("~/buggy")):
        raise KeyError("the zanzibar page")
    return working(*arguments, **options)
module.{function} = buggy
"""

# Stops in the middle of a read until ~/go exists, or until it is interrupted.
SLOW_READ = """
import os, time, recalld.daemon.reader as reader
working = reader.ingest
def slow(app, changed, progress, **options):
    while not os.path.exists(os.path.expanduser("~/go")) and not app.stopping.is_set():
        with app.exclusive():
            time.sleep(0.02)
        progress(250_000, 1_000_000)
        time.sleep(0.02)
    return working(app, changed, progress, **options)
reader.ingest = slow
"""


def hot_rules(daemon):
    return daemon.status()["counts"]["rules"]["hot"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_a_full_disk_shows_in_status_and_loses_nothing(home):
    project = home.repository()
    teach(home, project, LINT[:4])
    with running(home) as daemon:
        daemon.wait_until_watching()
        unlimited = resource.RLIM_INFINITY
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (0, unlimited))
        teach(home, project, LINT[:1])
        assert "Free some space" in eventually(lambda: daemon.problems().get("reading logs"))
        assert daemon.turns() == 8

        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (unlimited, unlimited))
        eventually(lambda: hot_rules(daemon) == 1)
        daemon.wait_until_idle()
        assert (daemon.turns(), daemon.problems()) == (10, {})


def test_a_store_damaged_while_running_is_restored_with_the_users_decisions(home):
    project = home.repository()
    teach(home, project, LINT[:3])
    with running(home) as daemon:
        home.run("reject", "ag-001")
        teach(home, project, LINT[:1])
        eventually(lambda: daemon.turns() == 8)
        daemon.wait_until_watching()

        for file in (home.paths.database, Path(f"{home.paths.database}-wal")):
            with file.open("r+b") as store:
                store.write(b"\xa5" * file.stat().st_size)
        teach(home, project, LINT[:1])

        eventually(lambda: daemon.problems() and daemon.turns() == 10)
        daemon.wait_until_idle()
        ((aside, message),) = daemon.problems().items()
        assert Path(aside).exists()
        assert "backup was restored" in message
        (rule,) = home.json("rules")
        assert (rule["status"], rule["evidence"]["sessions"]) == ("rejected", 5)


@pytest.mark.parametrize("days", [3650, -2])
def test_after_the_clock_jumps_the_daily_run_is_made_up_and_turns_still_settle(home, days):
    project = home.repository()
    teach(home, project, LINT[:4])
    (home.path / "jump").symlink_to("0")
    with running(home, prelude=MOVABLE_CLOCK, env={"WATCHDOG_USEC": "200000"}) as daemon:
        before = daemon.status()["next_run"]
        (home.path / "next").symlink_to(str(days * DAY))
        (home.path / "next").replace(home.path / "jump")

        moved = pytest.approx(before + days * DAY, abs=600)
        eventually(lambda: daemon.status()["next_run"] == moved)
        teach(home, project, LINT[:1])
        eventually(lambda: hot_rules(daemon) == 1)


@pytest.mark.parametrize(
    ("module", "function", "subject"),
    [("reader", "ingest", "reading logs"), ("schedule", "consolidate", "consolidating")],
)
def test_a_bug_is_shown_without_its_message_and_the_work_is_tried_again(
    home, module, function, subject
):
    teach(home, home.repository(), LINT)
    bug = home.write("buggy", "")
    with running(home, prelude=HURRIED + BUG.format(module=module, function=function)) as daemon:
        assert "KeyError" in daemon.problems()[subject]
        assert "zanzibar" not in daemon.log + home.run("status").stdout

        bug.unlink()
        eventually(lambda: hot_rules(daemon) == 1 and not daemon.problems())


def test_during_a_first_read_status_answers_and_consolidation_waits(home):
    teach(home, home.repository(), LINT)
    with running(home, prelude=SLOW_READ, idle=False) as daemon:
        eventually(lambda: daemon.status()["progress"])
        assert "reading logs: 25% of 1.0 MB" in home.run("status").stdout
        home.run("pause")
        assert daemon.status()["progress"] is None
        home.run("resume")
        eventually(lambda: daemon.status()["progress"])
        assert daemon.status()["last_run"] is None

        home.write("go", "")
        eventually(lambda: hot_rules(daemon) == 1)


def test_once_takes_over_a_first_read(home):
    teach(home, home.repository(), LINT)
    with running(home, prelude=SLOW_READ, idle=False) as daemon:
        eventually(lambda: daemon.status()["progress"])
        assert "ag-001" in home.run("once").stdout
        assert (daemon.turns(), hot_rules(daemon)) == (10, 1)
