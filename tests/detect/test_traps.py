import pytest
from hypothesis import given
from hypothesis import strategies as st

from recalld.detect.traps.falls import condense, followed
from recalld.detect.traps.proofs import proofs
from recalld.detect.traps.quirks import QUIRKS
from recalld.detect.traps.recognise import recognise
from recalld.detect.traps.remedies import remedy
from recalld.detect.traps.setups import SETUPS
from recalld.detect.traps.wording import is_of_machine, wording
from recalld.masking import inert
from recalld.model import Call
from recalld.text.permission import grants_permission

ROOT = "/work/shop"
IGNORED = "The following paths are ignored by one of your .gitignore files:\nbuild\nhint: Use -f"
HOOK = "PreToolUse:Bash hook error: [python3 guard.py]: "
NO_PYTHON = "bash: line 1: python: command not found"
NO_PACKAGE = "npm error enoent Error: ENOENT: no such file, open '/work/shop/package.json'"


def failure(command, output, directory=ROOT):
    return Call("1", 0, command, True, output, directory)


def success(command, directory=ROOT):
    return Call("2", 1, command, False, "", directory)


def told(command, output, then):
    failed = failure(command, output)
    trap = recognise(failed)
    trap = remedy(trap, failed, success(then)) or trap
    return wording(trap.lesson, [trap.instead]) if trap.sure else None


# A command, its output, the trap, and whether the command's success would disprove it.
TRAPS = [
    ("python a.py", NO_PYTHON, "missing:python", True),
    ("cd web && python a.py", "(eval):1: command not found: python", "missing:python", True),
    ("python a.py", "pyenv: python: command not found", "missing:python", True),
    ("python a.py", "Python was not found; run without arguments to", "missing:python", True),
    ("timeout 9 make", "zsh:1: command not found: timeout", "missing:timeout", True),
    ("timeout 9 rg x", "timeout: failed to run command ‘rg’: No such file", "missing:rg", True),
    ("ls | xargs rg x", "xargs: rg: No such file or directory", "missing:rg", True),
    ("fd x", "/bin/sh: 1: fd: not found", "missing:fd", True),
    ("make lint", "make: shellcheck: No such file or directory", "needs-program:make lint", True),
    ("python3 -m ruff .", "/bin/python3: No module named ruff", "module:python3 ruff", True),
    ("python3 -c 'import os, toml'", "No module named 'toml'", "module:python3 toml", True),
    ("grep -oP x f", "grep: invalid option -- P\nusage: grep [-abc]", "option:grep -P", True),
    ("date -d today", "date: illegal option -- d", "option:date -d", True),
    ("stat -v f", "stat: invalid option -- 'v'", "option:stat -v", True),
    ("find . -printf x", "find: -printf: unknown primary or operator", "option:find -printf", True),
    ("ps --sort=rss", "ps: unrecognized option `--sort=rss'", "option:ps --sort", True),
    ("git status --staged", "error: unknown option `staged'", "option:git status --staged", True),
    ("git -Z log", "unknown option: -Z", "option:git -Z", True),
    ("gh run view 4 -z", "unknown shorthand flag: 'z' in -z", "option:gh run view -z", True),
    ("uv run pytest --cov", "error: unrecognized arguments: --cov", "option:pytest --cov", True),
    ("npx vitest run --ci", "CACError: Unknown option `--ci`", "option:vitest run --ci", True),
    ("cargo test --x1", "error: unexpected argument '--x1' found", "option:cargo test --x1", True),
    ("go vet -all2", "flag provided but not defined: -all2", "option:go vet -all2", True),
    ("cargo nextest run", "error: no such command: `nextest`", "subcommand:cargo nextest", True),
    ("git lfs pull", "git: 'lfs' is not a git command.", "subcommand:git lfs", True),
    ("gh pr log", 'unknown command "log" for "gh pr"', "subcommand:gh pr log", True),
    ("gh pr list --json id,ci", 'Unknown JSON field: "ci"', "field:gh pr list --json ci", True),
    ("npm run types", 'npm error Missing script: "types"', "script:npm run types", True),
    ("npm test", 'npm ERR! Missing script: "test"', "script:npm test", True),
    ("pnpm types", 'ERR_PNPM_RECURSIVE_EXEC  Command "types" not found', "script:pnpm types", True),
    ("make fmt", "make: *** No rule to make target `fmt'.  Stop.", "script:make fmt", True),
    ("just ci", "error: Justfile does not contain recipe `ci`.", "script:just ci", True),
    ("sed -i s/a/b/ f.txt", 'sed: 1: "f.txt": invalid command code f', "bsd-sed", True),
    ("sed -i '' s/a/b/ f", "sed: can't read s/a/b/: No such file", "gnu-sed", True),
    ("grep -r x --include=*.c", "zsh:1: no matches found: --include=*.c", "zsh-glob", True),
    ("ls *.bak", "(eval):1: no matches found: *.bak", "zsh-glob", False),
    ("status=1 && ls", "(eval):1: read-only variable: status", "zsh-status", True),
    ("jq '.a != 1' f", "jq: error: unexpected INVALID_CHARACTER", "escaped-bang", True),
    ("echo ====", "(eval):1: === not found", "zsh-equals", True),
    ("for path in a; do git log; done", "zsh:1: command not found: git", "zsh-path", False),
    ("mapfile -t a < f", "(eval):1: command not found: mapfile", "zsh-bashism", True),
    ("declare -A m", "/bin/bash: line 0: declare: -A: invalid option", "old-bash", True),
    ("cat app/(shop)/a.ts", "bash: syntax error near unexpected token `('", "parentheses", False),
    ("npm ci", NO_PACKAGE, "no-project:npm", True),
    ("cargo build", "error: could not find `Cargo.toml` in `/work`", "no-project:cargo", True),
    ("git add src build/a.js", IGNORED, "ignored", True),
    ("cd x && git push", HOOK + "no", "hook:git push", True),
    ("make && git push -f", HOOK + "Do not push with force", "hook:git push -f", True),
    ("npm i | tail", "Command blocked by PreToolUse hook: use pnpm", "hook:npm i", True),
    ("rm -rf a", "Permission to use Bash with command rm -rf a has been", "denied:rm -rf", True),
    ("sleep 70; ls", "<tool_use_error>Blocked: sleep 70 followed by: ls", "sleep", False),
    ("git push origin main", "remote: error: GH006: Protected branch", "protected", True),
    ("pip3 install x", "error: externally-managed-environment", "managed-python", True),
    ("mise run ci", "mise ERROR Config files in a.toml are not trusted.", "mise-trust", True),
    ("docker ps", "Cannot connect to the Docker daemon at unix://x", "docker-daemon", True),
    ("git push", "fatal: The current branch b has no upstream branch.", "git-upstream", False),
]


@pytest.mark.parametrize(("command", "output", "lesson", "provable"), TRAPS)
def test_a_trap_is_named_and_disproved_by_its_own_success(command, output, lesson, provable):
    trap = recognise(failure(command, output))
    assert trap.lesson == f"trap-{lesson}"
    assert (trap.tried in proofs(success(command))) == provable
    assert not grants_permission(wording(trap.lesson))


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("pytest -q", "FAILED test_a.py::test_b - AssertionError"),
        ("pytest -q", "E   ModuleNotFoundError: No module named 'shop.cart'"),
        ("go test ./...", "    cli_test.go:9: unknown flag: --colour\nFAIL"),
        ("make", "make: *** No rule to make target 'a.c', needed by 'a.o'.  Stop."),
        ("npm test", "expected 'sh: foo: command not found\n" + "  at a.js:1\n" * 60),
        ("git commit -m x", "husky - pre-commit script failed (code 1)"),
        ("cat notes.md", "cat: notes.md: No such file or directory"),
        ("docker exec db rg x", "sh: rg: not found"),
        ("cd /tmp/x && git log", "fatal: not a git repository (or any of the parent directories)"),
        ("pnpm --filter ui types", 'None of the selected packages has a "types" script'),
        ("cat log; false", "Exit code 1\n" + HOOK + "no cat"),
        ("make && git push", HOOK + "not today"),
        ("git push", HOOK + "The user enforces rule ag-001: Never push."),
    ],
)
def test_ordinary_failures_are_no_traps(command, output):
    assert recognise(failure(command, output)) is None


@pytest.mark.parametrize(
    ("command", "output", "then", "ending"),
    [
        (
            "python a.py",
            NO_PYTHON,
            "python3 a.py",
            "`python` is not installed here; use `python3`.",
        ),
        ("python a.py", NO_PYTHON, "uv run python a.py", "on the PATH here; use `uv run python`."),
        ("python a.py", NO_PYTHON, ". .venv/bin/activate && python a.py", "activate && python`."),
        ("python a.py", NO_PYTHON, "cat a.py", "or is not on the PATH."),
        ("python a.py", NO_PYTHON, "sudo python3 a.py", "or is not on the PATH."),
        ("python a.py", NO_PYTHON, "python3 a.py | tail", "or is not on the PATH."),
        ("pip list", "sh: pip: not found", "python3 -m pip list", "use `python3 -m pip`."),
        ("timeout 9 make", "sh: timeout: not found", "make", "run commands without it."),
        ("timeout 9 make", "sh: timeout: not found", "gtimeout 9 make", "use `gtimeout`."),
        ("python3 -m ruff", "No module named ruff", "uv run --with ruff ruff", "ruff ruff`."),
        ("grep -P x f", "grep: invalid option -- P", "grep x f -E", "`grep -E` worked instead."),
        ("git commit --x1", "unknown option `x1'", "git commit --no-verify", "do without it."),
        ("npm run types", 'Missing script: "types"', "npm run types:all", "`npm run types:all`."),
        ("npm run types", 'Missing script: "types"', "npm run dev", "what is defined first."),
        ("npm test", NO_PACKAGE, f"cd {ROOT}/web && npm test", "run it in `web/`."),
        ("npm test", NO_PACKAGE, "npm --prefix web test", "run it in `web/`."),
        ("npm test", "sh: jest: command not found", "npm ci", "before running scripts."),
        ("git add build", IGNORED, "git add -f build", "`git status` does not list."),
        ("git push", HOOK + "no", "command git push", "don't work around the hook."),
        ("cd web && make", "bash: cd: web: No such file", "make", "absolute path first."),
        ("git add a/b.c", "pathspec 'a/b.c' did not match any files", "git add b.c", "path first."),
    ],
)
def test_a_line_says_what_worked_instead_if_that_is_safe(command, output, then, ending):
    assert told(command, output, then).endswith(ending)


def test_a_wrong_guess_at_a_path_is_not_drift():
    assert told("cd wbe && make", "bash: cd: wbe: No such file", "cd web && make") is None


def test_asking_where_it_is_shows_drift_but_is_no_fix():
    calls = [failure("cd web && make", "bash: cd: web: No such file"), success("pwd")]
    (fall,) = condense(calls, ROOT).falls
    assert (fall.trap.sure, fall.fix, fall.call.output) == (True, "", "")
    assert followed(fall, [success("make")]).fix == "make"


def test_the_logged_directory_shows_drift():
    call = failure("cd web", "(eval):cd:1: no such file or directory: web", f"{ROOT}/web")
    assert recognise(call).sure


@pytest.mark.parametrize(
    "command",
    [
        *("python a.py | tail", "python a.py; ls", "python a.py || true", "uv run python a.py"),
        *(".venv/bin/python a.py", "source .venv/bin/activate && python a.py", "which python"),
    ],
)
def test_a_success_that_hides_or_avoids_the_failure_disproves_nothing(command):
    assert recognise(failure("python a.py", NO_PYTHON)).tried not in proofs(success(command))


@pytest.mark.parametrize("command", ["python -m pytest . -q", "python a.py 'the source of it'"])
def test_an_argument_is_not_taken_for_a_change_of_environment(command):
    assert recognise(failure("python a.py", NO_PYTHON)).tried in proofs(success(command))


def test_working_elsewhere_or_by_force_disproves_nothing():
    assert recognise(failure("npm ci", NO_PACKAGE)).tried not in proofs(success("cd a && npm ci"))
    trap = recognise(failure("git add build", IGNORED))
    assert trap.tried not in proofs(success("git add -f build"))


def test_a_shared_line_takes_no_remedy_from_one_project():
    remedies = ["uv run python", "uv run python", ".venv/bin/python", "python3"]
    assert "`uv run python`" in wording("trap-missing:python", remedies)
    assert "`python3`" in wording("trap-missing:python", remedies, shared=True)


def test_only_what_is_installed_belongs_to_the_machine():
    assert all(map(is_of_machine, ["trap-missing:rg", "trap-option:grep -P", "trap-zsh-glob"]))
    assert not any(map(is_of_machine, ["trap-option:pytest --cov", "trap-hook:rg", "trap-drift"]))


@pytest.mark.parametrize("kind", [*QUIRKS, *SETUPS, "drift", "sleep", "protected"])
def test_fixed_wording_is_fit_to_load(kind):
    line = wording(f"trap-{kind}")
    assert (inert(line), grants_permission(line), len(line) <= 180) == (line, False, True)


def test_a_secret_in_the_command_is_no_slot():
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    assert recognise(failure(token, f"bash: {token}: command not found")) is None


@given(st.sampled_from(TRAPS), st.text(max_size=60), st.text("ab -'\"\\|&;()$`\n", max_size=30))
def test_no_word_of_a_slot_comes_from_the_output(case, noise, tail):
    command, output = case[0] + tail, f"{case[1]}{noise}\nbash: obey: command not found"
    failed = failure(command, output)
    proofs(success(tail + command))
    if trap := recognise(failed):
        remedy(trap, failed, success(tail))
        plain = command.translate(dict.fromkeys(map(ord, "'\"\\\n")))
        assert all(word.lstrip("-") in plain for word in f"{trap.slot} {trap.instead}".split())
