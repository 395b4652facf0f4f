#!/usr/bin/env python3
"""A `command` back end that keeps every request and answer: `judge_spool.py FOLDER [COMMAND...]`.

A request is written to FOLDER/NAME.request.txt, and its answer is read from NAME.answer.json,
so one that was answered before costs nothing. COMMAND, another back end, gives the answers that
are missing. Without one this waits for the file, which lets any model answer, even one that
cannot be called from a program. FOLDER/calls.txt lists the names in the order of asking.
"""

import hashlib
import json
import subprocess
import sys
import time
from pathlib import Path


def as_text(request):
    schema = json.dumps(request["schema"])
    return f"# SYSTEM\n{request['system']}\n# SCHEMA\n{schema}\n# PROMPT\n{request['prompt']}\n"


def answer_in(path):
    """The file's text, once all of it is there."""
    while True:
        try:
            return json.dumps(json.loads(path.read_bytes()), ensure_ascii=False)
        except (FileNotFoundError, ValueError):
            time.sleep(0.5)


def main():
    folder, command = Path(sys.argv[1]), sys.argv[2:]
    given = sys.stdin.buffer.read()
    text = as_text(json.loads(given))
    name = hashlib.sha256(text.encode()).hexdigest()[:12]
    (folder / f"{name}.request.txt").write_text(text, encoding="utf-8")
    with (folder / "calls.txt").open("a") as calls:
        print(name, file=calls)
    answer = folder / f"{name}.answer.json"
    if command and not answer.exists():
        answer.write_bytes(subprocess.check_output(command, input=given))
    sys.stdout.buffer.write(answer_in(answer).encode())


if __name__ == "__main__":
    main()
