#!/usr/bin/env bash
# Opens the person's sessions in the built command, or the sample if there are none.
cd "$(dirname "$0")/.."

node js/dist/command/main.js "$@"
status=$?
# With no path and any free port, status 1 means that no log was found.
[ $status = 1 ] || exit $status
echo "Opening the sample instead." >&2
exec node js/dist/command/main.js "$@" src/page/sample.jsonl
