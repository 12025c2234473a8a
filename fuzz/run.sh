#!/usr/bin/env bash
# Usage: run.sh BINARY WORK_FOLDER SECONDS [TARGET...]
# Fuzzes each target on a core of its own. A target is a folder in seeds/. Fails if an input crashed, hung or took too much memory.
set -euo pipefail

here=$(cd "$(dirname "$0")" && pwd)
binary=$1 work=$2 seconds=$3
shift 3
[ $# -gt 0 ] || { cd "$here/seeds" && set -- *; }

for target; do
  [ -d "$here/seeds/$target" ] || { echo "No such target: $target. Each folder in fuzz/seeds is one." >&2; exit 2; }
done

# The dictionary follows the readers, so a new format brings its own field names.
mkdir -p "$work"
grep -rhoE '"[A-Za-z][A-Za-z0-9_./-]{1,50}"' "$here/../crates/core/src/read" | sort -u | cat "$here/syntax.dict" - >"$work/words.dict"

cores=$(getconf _NPROCESSORS_ONLN) started=0
for target; do
  folder=$work/$target
  rm -rf "$folder/findings"
  mkdir -p "$folder/corpus" "$folder/findings"
  # Fork mode goes on after a finding, but drops a seed that fails without a word, so the seeds run first.
  options=(-timeout=10 -rss_limit_mb=2048 -artifact_prefix="$folder/findings/")
  {
    "$binary" "${options[@]}" -runs=0 "$folder/corpus" "$here/seeds/$target" &&
      "$binary" "${options[@]}" -fork=1 -ignore_crashes=1 -ignore_timeouts=1 -ignore_ooms=1 -max_len=8192 \
        -max_total_time="$seconds" -dict="$work/words.dict" "$folder/corpus" "$here/seeds/$target"
  } >"$folder/log" 2>&1 &
  # Sharing a core would give a target less than its time.
  if ((++started % cores == 0)); then wait; fi
done
wait

status=0
for target; do
  folder=$work/$target
  runs=$(sed -n 's/^#\([0-9]*\): cov: \([0-9]*\).*/\1 executions, \2 edges/p' "$folder/log" | tail -n 1)
  echo "$target: ${runs:-did not run; see $folder/log}"
  [ -n "$runs" ] || status=1
  if find "$folder/findings" -type f ! -name 'slow-unit-*' | grep .; then status=1; fi
done
[ $status = 0 ] || echo "To see a finding again: $binary FILE" >&2
exit $status
