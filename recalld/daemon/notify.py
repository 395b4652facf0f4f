"""Telling systemd how the daemon is, by sd_notify(3). Under any other parent this does nothing."""

import os
import socket
from collections.abc import Mapping
from contextlib import suppress


class Notifier:
    def __init__(self, environ: Mapping[str, str]) -> None:
        name = environ.get("NOTIFY_SOCKET", "")
        self._address = f"\0{name[1:]}" if name.startswith("@") else name
        microseconds = environ.get("WATCHDOG_USEC", "")
        for_us = environ.get("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        # How long systemd waits for a sign of life; 0 if it expects none.
        self.watchdog_seconds = (
            int(microseconds) / 1e6 if microseconds.isdecimal() and for_us else 0
        )

    def ready(self) -> None:
        self._send("READY=1\nSTATUS=Running")

    def waiting(self, reason: str, seconds: float) -> None:
        """Ask for more time to start."""
        self._send(f"STATUS={reason}\nEXTEND_TIMEOUT_USEC={int(seconds * 1e6)}")

    def alive(self) -> None:
        if self.watchdog_seconds:
            self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if not self._address:
            return
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as channel:
            channel.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)
