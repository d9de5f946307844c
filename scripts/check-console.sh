#!/bin/sh
# Lints and type-checks the web console, and runs its browser tests against a turnlog program.
#
#   scripts/check-console.sh target/debug/turnlog
#
# It needs Node.js 20 or later with npm, and Chromium on PATH or in CHROMIUM.
set -eu

if [ $# -ne 1 ] || [ ! -x "$1" ]; then
  echo "usage: $0 PATH-TO-TURNLOG" >&2
  exit 2
fi
TURNLOG_PROGRAM=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
export TURNLOG_PROGRAM

cd "$(dirname "$0")/../crates/server/console"
npm ci --ignore-scripts --no-audit --no-fund
npm run lint
npm test
