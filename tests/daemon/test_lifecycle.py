"""Starting, steering and stopping a real daemon."""

import signal
import socket
import subprocess
from contextlib import ExitStack

import pytest

from recalld.daemon import lock, protocol
from tests.support.daemon import Daemon, running
from tests.support.home import RECALLD, Home, eventually
from tests.support.transcripts import ClaudeLog


@pytest.fixture
def systemd(home):
    """Stands where systemd listens for notifications."""
    listener = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    with listener, protocol.address(home.path / "notify") as name:
        listener.bind(name)
        listener.settimeout(90)
        yield listener, {"NOTIFY_SOCKET": name}


@pytest.mark.parametrize("way", ["stop", signal.SIGTERM, signal.SIGINT])
def test_it_stops_cleanly(home, way):
    with running(home) as daemon:
        if way == "stop":
            assert home.run("stop").stdout == "Stopped.\n"
        else:
            daemon.process.send_signal(way)
        assert daemon.process.wait(60) == 0
    assert daemon.events()[-1]["event"] == "stopped"
    assert not home.paths.socket.exists()


def test_it_starts_again_after_a_kill_and_reads_what_it_missed(home):
    log = ClaudeLog(home, home.repository()).user("add a cart")
    with running(home) as daemon:
        daemon.kill()
    assert home.paths.socket.exists()
    home.run("status", expect=3)
    log.says("Done.").user("now add a checkout")
    with running(home) as daemon:
        assert daemon.turns() == 2


def test_of_daemons_started_at_once_exactly_one_runs(home):
    ClaudeLog(home, home.repository()).user("add a cart")
    with ExitStack() as stack:
        daemons = [Daemon(home) for _ in range(3)]
        for daemon in daemons:
            stack.callback(daemon.kill)
        eventually(lambda: [daemon.process.poll() for daemon in daemons].count(1) == 2)
        (winner,) = (daemon for daemon in daemons if daemon.process.poll() is None)
        winner.wait_until_up()
        winner.wait_until_idle()
        assert winner.turns() == 1
        assert sum("already running" in daemon.log for daemon in daemons) == 2


def test_a_daemon_and_a_command_both_wait_for_a_command_that_holds_the_lock(home, systemd):
    listener, env = systemd
    with ExitStack() as stack:
        with lock.writer_lock(home.paths) as writer:
            assert writer.acquire()
            daemon = Daemon(home, env=env)
            stack.callback(daemon.kill)
            command = subprocess.Popen(
                [RECALLD, "turns", "--json"], stdout=subprocess.PIPE, stderr=subprocess.PIPE
            )
            stack.callback(command.kill)
            assert b"EXTEND_TIMEOUT_USEC=" in listener.recv(200)
            assert command.stderr.readline().startswith(b"Waiting for another recalld")
        daemon.wait_until_up()
        assert command.communicate(timeout=90)[0] == b"[]\n"


def test_systemd_hears_of_readiness_life_and_stopping(home, systemd):
    listener, env = systemd
    daemon = Daemon(home, env=env | {"WATCHDOG_USEC": "200000"})
    try:
        assert listener.recv(200).startswith(b"READY=1\n")
        assert daemon.status()["running"]
        assert listener.recv(200) == listener.recv(200) == b"WATCHDOG=1"
        daemon.process.terminate()
        eventually(lambda: listener.recv(200) == b"STOPPING=1")
    finally:
        daemon.kill()


def test_a_home_too_long_for_a_socket_works(home):
    deep = Home(home.path / ("long-" * 40))
    deep.path.mkdir()
    with running(deep) as daemon:
        assert deep.json("status")["pid"] == daemon.process.pid
        assert deep.paths.socket.is_socket()


def test_it_exits_once_its_state_folder_is_gone(home):
    with running(home, env={"WATCHDOG_USEC": "200000"}) as daemon:
        home.paths.state_dir.rename(home.path / "elsewhere")
        assert daemon.process.wait(90) == 1
    assert "control.sock was removed" in daemon.log


@pytest.mark.parametrize(
    ("name", "text", "named"),
    [("config.toml", "[rules]\nhot_sesions = 3\n", "hot_sesions"), ("catalogue.toml", "[", "")],
)
def test_bad_settings_stop_the_start_with_the_code_that_systemd_does_not_restart(
    home, name, text, named
):
    file = home.write(home.paths.config_dir / name, text)
    (line,) = home.run("run", expect=78).stderr.splitlines()
    assert str(file) in line
    assert named in line


def test_pause_holds_reading_until_resume_and_commands_still_work(home):
    log = ClaudeLog(home, home.repository()).user("add a cart")
    with running(home) as daemon:
        assert home.run("pause").stdout.startswith("Paused.")
        assert home.run("pause").stdout == "Already paused.\n"
        log.says("Done.").user("now add a checkout")
        home.run("reload")
        assert "paused" in home.run("status").stdout
        assert len(home.json("turns")) == 1

        assert home.run("resume").stdout == "Resumed.\n"
        eventually(lambda: daemon.turns() == 2)
        home.run("pause")  # and it stops cleanly while paused


def test_a_bad_reload_keeps_the_old_settings_and_shows_until_it_is_mended(home):
    project = home.repository()
    extra = home.path / "more logs"
    log = ClaudeLog(home, project, root=extra).user("add a cart")
    with running(home) as daemon:
        home.configure('[logs]\nroots = ["~/more logs"]\n')
        daemon.process.send_signal(signal.SIGHUP)
        eventually(lambda: daemon.turns() == 1)

        home.configure("[logs]\nrots = []\n")
        daemon.process.send_signal(signal.SIGHUP)
        eventually(lambda: list(daemon.problems()) == ["settings"])
        assert "logs.rots" in home.run("status").stdout
        assert "earlier settings stay" in home.run("reload", expect=78).stderr
        log.says("Done.").user("now add a checkout")
        eventually(lambda: daemon.turns() == 2)

        home.configure(f'[logs]\nroots = ["{extra}"]\n[projects]\nexclude = ["{project}"]\n')
        home.run("reload")
        daemon.wait_until_idle()
        assert (daemon.turns(), daemon.problems()) == (0, {})
