#!/usr/bin/env bash
# Build the wheel from the sdist, install it outside the checkout, and run it in an empty home.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python=$checkout/.venv/bin/python
"$python" -m build --no-isolation --outdir "$scratch/dist" "$checkout" >/dev/null
"$python" -m venv "$scratch/venv"
"$scratch/venv/bin/pip" install --quiet --constraint "$checkout/constraints.txt" "$scratch"/dist/*.whl

mkdir "$scratch/home"
cd "$scratch/home"
recalld() { env -i HOME="$PWD" PATH="$PATH" LANG=C.UTF-8 "$scratch/venv/bin/recalld" "$@"; }

recalld --version
recalld once
# The demo needs every data file in the wheel: the schema, screen, catalogue and templates.
recalld demo --html "$scratch/report.html" >"$scratch/demo.txt"
grep -q 'High Confidence' "$scratch/demo.txt"
test -s "$scratch/report.html"
ls "$scratch"/venv/lib/python*/site-packages/recalld/daemon/{systemd,launchd}/* >/dev/null
echo "The wheel runs outside the checkout."
