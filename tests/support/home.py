"""A scratch home, and the real commands run inside it."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from recalld.paths import Paths

RECALLD = Path(sys.executable).with_name("recalld")
SEARCH_PATH = os.environ.get("PATH", os.defpath)


class Home:
    def __init__(self, path):
        self.path = path
        self.env = {
            "HOME": str(path),
            "PATH": SEARCH_PATH,
            "LANG": "C.UTF-8",
            "TZ": "UTC",
            "COLUMNS": "160",
            "GIT_CONFIG_NOSYSTEM": "1",
        }

    @property
    def paths(self):
        return Paths(self.env)

    def write(self, name, text):
        """Write a file, named from home or by absolute path, and return its path."""
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def configure(self, toml):
        return self.write(self.paths.config_file, toml)

    def git(self, directory, *arguments):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
        command = ["git", *identity, "-C", str(directory), *map(str, arguments)]
        return subprocess.check_output(command, env=self.env, text=True, stderr=subprocess.PIPE)

    def repository(self, name="shop", files=None):
        """Create ~/src/NAME as a git repository with one commit of `files`."""
        root = self.path / "src" / name
        root.mkdir(parents=True)
        self.git(root, "init", "-q", "-b", "main")
        for file, text in (files or {}).items():
            self.write(root / file, text)
        self.git(root, "add", "-A")
        self.git(root, "commit", "-q", "--allow-empty", "-m", "Start")
        return root

    def run(self, *arguments, cwd=None, stdin="", expect=0):
        """Run recalld. `expect` is the exit code that it must give, or None for any."""
        done = subprocess.run(
            [RECALLD, *map(str, arguments)],
            cwd=cwd or self.path,
            env=self.env,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=180,
        )
        assert "Traceback (most recent call last)" not in done.stderr, done.stderr
        assert expect in (None, done.returncode), done.stdout + done.stderr
        return done

    def json(self, *arguments, cwd=None):
        return json.loads(self.run(*arguments, "--json", cwd=cwd).stdout)


def eventually(condition, timeout=90):
    """Wait for a condition and return its value. The timeout only ends a test that hangs."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        time.sleep(0.05)
    return value
