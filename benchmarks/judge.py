#!/usr/bin/env python3
"""Score recalld with the judge on, and count the tokens that it takes.

CORPUS is a folder with turns.jsonl, and SCORER is the corpus's score.py. The corpus's own labels
answer unless --spool names a folder, in which a model's answers are awaited (see judge_spool.py).
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from recalld.judge.question import estimate_tokens

HERE = Path(__file__).resolve().parent
RECALLD = Path(sys.executable).with_name("recalld")
CONFIG = """\
[model]
backend = "command"
command = {command}
daily_tokens = 100_000_000
timeout_seconds = 86_400
"""


def tokens_spent(spool):
    """Prompts and answers, by the estimate that recalld itself charges."""
    names = (spool / "calls.txt").read_text().split()
    files = [spool / f"{name}.{part}" for name in names for part in ("request.txt", "answer.json")]
    return len(names), sum(estimate_tokens(file.read_text(encoding="utf-8")) for file in files)


def score(arguments, scratch):
    corpus = arguments.corpus.resolve()
    spool = (arguments.spool or scratch).resolve()
    spool.mkdir(parents=True, exist_ok=True)
    (spool / "calls.txt").write_text("")
    command = [sys.executable, HERE / "judge_spool.py", spool]
    if not arguments.spool:
        command += [sys.executable, HERE / "judge_labels.py", corpus]
    config = scratch / "config.toml"
    config.write_text(CONFIG.format(command=json.dumps(list(map(str, command)))))
    scorer = [
        *(sys.executable, arguments.scorer, "--verbose", "--config", config),
        *("--turns", corpus / "turns.jsonl", "--recalld", RECALLD),
        *(word for person in arguments.person for word in ("--person", person)),
    ]
    *rules, figures = subprocess.check_output(scorer, text=True).splitlines()
    print(*rules, sep="\n", file=sys.stderr)
    with (corpus / "turns.jsonl").open(encoding="utf-8", newline="\n") as lines:
        typed = Counter(json.loads(line)["person"] for line in lines)
    turns = sum(typed[person] for person in arguments.person or typed)
    calls, tokens = tokens_spent(spool)
    spending = {"turns": turns, "calls": calls, "tokens_per_200_turns": 200 * tokens // turns}
    return json.loads(figures) | spending


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("scorer", type=Path)
    parser.add_argument("--person", action="append", default=[], help="may be repeated")
    parser.add_argument("--spool", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        print(json.dumps(score(parser.parse_args(), Path(scratch))))


if __name__ == "__main__":
    main()
