#!/bin/sh
# Lints and type-checks the web console, and runs its browser tests against a turnlog program, on SQLite and on PostgreSQL.
#
#   scripts/check-console.sh target/debug/turnlog
#
# It needs the program liars-dice beside that one, Node.js 20 or later with npm, Chromium on PATH or in CHROMIUM, and what
# with-postgres needs.
set -eu

if [ $# -ne 1 ] || [ ! -x "$1" ]; then
  echo "usage: $0 PATH-TO-TURNLOG" >&2
  exit 2
fi
TURNLOG_PROGRAM=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
export TURNLOG_PROGRAM
scripts=$(cd "$(dirname "$0")" && pwd)

cd "$scripts/../crates/server/console"
npm ci --ignore-scripts --no-audit --no-fund
npm run lint

# The two runs spend much of their time waiting, so they go side by side.
log=$(mktemp)
trap 'rm -f "$log"' EXIT
"$scripts/with-postgres" npm test >"$log" 2>&1 &
on_postgres=$!
status=0
TURNLOG_TEST_POSTGRES='' npm test || status=$?
wait "$on_postgres" || status=$?
echo "On PostgreSQL:"
cat "$log"
exit "$status"
