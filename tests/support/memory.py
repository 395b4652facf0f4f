"""A project with stated memory, and a look at the files that hold it."""

import os
import pty
import re
import select
import subprocess
import termios
import time

from tests.support.home import RECALLD
from tests.support.lessons import loaded
from tests.support.transcripts import ClaudeLog


class Project:
    def __init__(self, home, name="shop", files=None):
        self.home = home
        self.root = home.repository(name, files)
        folder = re.sub(r"[^A-Za-z0-9]", "-", str(self.root))
        self.auto_memory = home.path / ".claude" / "projects" / folder / "memory"
        self.topics = self.root / ".claude" / "memory" / "plugin"
        self._clock = time.time() - 6 * 3600
        (home.path / ".claude").mkdir(exist_ok=True)

    def run(self, *arguments, **options):
        return self.home.run(*arguments, cwd=self.root, **options)

    def at_terminal(self, *arguments, answers):
        """Run recalld on a terminal, typing each answer once its prompt shows."""
        ours, theirs = pty.openpty()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
        with subprocess.Popen([RECALLD, *arguments], cwd=self.root, env=self.home.env, **streams):
            os.close(theirs)
            shown, pending = "", list(answers)
            while data := _read(ours):
                shown += data.decode()
                if pending and shown.endswith(("> ", "? ")):
                    _type(ours, pending.pop(0))
        os.close(ours)
        return shown

    def says(self, *messages):
        """One conversation, later than the last, in which the user types some messages."""
        self._clock += 600
        log = ClaudeLog(self.home, self.root, at=self._clock)
        log.user("Let's work on the checkout page").says("I have made a start.")
        for message in messages:
            log.user(message).says("Understood.")
        return log

    def read(self, name):
        file = self.root / name
        return file.read_text() if file.exists() else ""

    def write(self, name, text):
        return self.home.write(self.root / name, text)

    @property
    def daily(self):
        return "".join(file.read_text() for file in sorted(self.root.glob("memory/daily/*.md")))

    def register(self, name):
        return self.read(f"memory/registers/{name}.md")

    @property
    def brief(self):
        """What agents other than Claude Code are given."""
        return self.read(".amp/remember/BRIEF.md")

    @property
    def claude_rules(self):
        return loaded(self.root)

    @property
    def index(self):
        return self.read(self.auto_memory / "MEMORY.md")

    @property
    def captured(self):
        files = sorted(self.auto_memory.glob("*.md"))
        return {file.name: file.read_text() for file in files if file.name != "MEMORY.md"}

    def topic(self, name):
        return self.read(self.topics / name)

    @property
    def is_clean(self):
        return self.home.git(self.root, "status", "--porcelain") == ""


def _read(terminal):
    assert select.select([terminal], [], [], 90)[0], "recalld is waiting for another answer"
    try:
        return os.read(terminal, 4096)
    except OSError:  # how Linux says that the other end has closed
        return b""


def _type(terminal, answer):
    # Switching to single keys discards what was typed before, so wait for the switch.
    deadline = time.monotonic() + 60
    while len(answer) == 1 and termios.tcgetattr(terminal)[3] & termios.ICANON:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    os.write(terminal, answer.encode())
