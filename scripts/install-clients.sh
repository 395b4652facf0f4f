#!/bin/sh
# Install the real agent clients that tests/integration runs, by pinned version, into .clients/.
# Needs npm and Node.js 20 or newer. Running it again with the same versions does nothing.
set -eu

CLIENTS="@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3 opencode-ai@1.19.5 @google/gemini-cli@0.72.0"
target="$(cd "$(dirname "$0")/.." && pwd)/.clients"

if [ "$(cat "$target/installed" 2>/dev/null)" = "$CLIENTS" ]; then
    exit 0
fi
if ! command -v npm >/dev/null; then
    echo "npm was not found. Install Node.js 20 or newer, and run this again." >&2
    exit 1
fi

# Install scripts start the clients, which must not find or touch the user's own settings.
userconfig="$(npm config get userconfig)"
cache="$(npm config get cache)"
mkdir -p "$target/home"
unset XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME CLAUDE_CONFIG_DIR CODEX_HOME

# shellcheck disable=SC2086  # one argument for each client
HOME="$target/home" npm install --prefix "$target" --userconfig "$userconfig" --cache "$cache" \
    --no-package-lock --no-audit --no-fund --no-update-notifier $CLIENTS
echo "$CLIENTS" >"$target/installed"
