#!/usr/bin/env bash
# Copies the built command to PREFIX/lib/sublane, and writes its launcher to PREFIX/bin.
set -euo pipefail
cd "$(dirname "$0")/.."

mkdir -p "$1/bin" "$1/lib"
prefix=$(cd "$1" && pwd)
library="$prefix/lib/sublane"
launcher="$prefix/bin/sublane"

rm -rf "$library"
cp -R js/dist "$library"
echo '{ "type": "module" }' >"$library/package.json"

# The Node that built it is the last resort, for a machine that has no other.
rm -f "$launcher"
printf '#!/usr/bin/env bash\nPATH="$PATH":%q exec node %q "$@"\n' \
  "$(dirname "$(command -v node)")" "$library/command/main.js" >"$launcher"
chmod +x "$launcher"

echo "Installed $launcher."
if [[ ":$PATH:" != *":$prefix/bin:"* ]]; then
  echo "That folder is not on your PATH. Add it with: export PATH=\"$prefix/bin:\$PATH\""
fi
