#!/usr/bin/env bash
# Makes sure that the named tools are there: rust, linters, wasm, trunk, node, node24, browser, webdriver, zstd, dsh, agents, recipes, ccusage, firefox.
# It uses what is present, installs the rest into the cache, and never calls sudo. The macOS branches are untested.
set -euo pipefail
cd "$(dirname "$0")/.."

cache=${SUBLANE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/sublane}
# The Makefile puts the same folders on its PATH.
export PATH="$cache/tools/bin:$cache/conda/bin:$cache/node/bin:$PATH"
mkdir -p "$cache/tools/bin"

conda_rust=1.96.0
rustup_seconds=${SUBLANE_RUSTUP_SECONDS:-45}

say() { echo "setup: $*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" = 0 ]; }
is_macos() { [ "$(uname -s)" = Darwin ]; }

# Runs a command for at most so many seconds. macOS has no `timeout`.
within() {
  local left=$1 job
  shift
  "$@" &
  job=$!
  while kill -0 "$job" 2>/dev/null; do
    if [ "$left" -le 0 ]; then
      say "\`$*\` ran out of time"
      kill "$job" 2>/dev/null || true
      break
    fi
    sleep 1
    left=$((left - 1))
  done
  wait "$job" 2>/dev/null
}

apt_install() {
  is_root && has apt-get || return 1
  say "installing $* with apt-get"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

need_micromamba() {
  has micromamba && return
  local platform file="$cache/tools/bin/micromamba"
  case "$(uname -s)-$(uname -m)" in
    Linux-x86_64) platform=linux-64 ;;
    Linux-aarch64) platform=linux-aarch64 ;;
    Darwin-x86_64) platform=osx-64 ;;
    Darwin-arm64) platform=osx-arm64 ;;
    *) say "micromamba has no build for $(uname -sm)"; return 1 ;;
  esac
  has curl || apt_install curl ca-certificates || { say "curl is needed to download micromamba"; return 1; }
  say "downloading micromamba into $cache/tools/bin"
  curl --fail --silent --show-error --location --connect-timeout 15 --max-time 300 --output "$file.part" \
    "https://github.com/mamba-org/micromamba-releases/releases/latest/download/micromamba-$platform" &&
    chmod +x "$file.part" && mv "$file.part" "$file"
}

# Installs packages from conda-forge into a folder of the cache.
conda_install() {
  local prefix="$cache/$1" verb=create
  shift
  need_micromamba || return 1
  if [ -d "$prefix/conda-meta" ]; then verb=install; fi
  say "installing $* into $prefix"
  MAMBA_ROOT_PREFIX="${MAMBA_ROOT_PREFIX:-$cache/mamba}" \
    micromamba "$verb" --yes --quiet --prefix "$prefix" --channel conda-forge "$@" && hash -r
}

rust_is_recent() {
  local least found
  least=$(sed -n 's/^rust-version = "1\.\([0-9]*\).*/\1/p' Cargo.toml)
  found=$(rustc --version 2>/dev/null | cut -d. -f2) || return 1
  has cargo && [ "${found:-0}" -ge "$least" ]
}

has_wasm_target() { [ -d "$(rustc --print target-libdir --target wasm32-unknown-unknown 2>/dev/null)" ]; }

rustup_add() {
  has rustup || return 1
  say "trying \`rustup $*\` for at most $rustup_seconds seconds"
  within "$rustup_seconds" rustup "$@"
}

conda_install_rust() { conda_install conda "rust=$conda_rust" "rust-std-wasm32-unknown-unknown=$conda_rust"; }

need_rust() {
  if ! { rust_is_recent && { has_wasm_target || { rustup_add target add wasm32-unknown-unknown && has_wasm_target; }; }; }; then
    conda_install_rust ||
      fail "could not install Rust for WebAssembly. Install a current Rust with rustup and run" \
        "\`rustup target add wasm32-unknown-unknown\`, or install micromamba. Then try again."
  fi
  if is_macos; then
    xcode-select -p >/dev/null 2>&1 || fail "Rust needs a linker. Run \`xcode-select --install\`, then try again."
  elif ! has cc && [ ! -x "$cache/conda/bin/rustc" ]; then
    apt_install gcc libc6-dev || fail "Rust needs a linker. Install gcc (Debian: \`apt-get install gcc libc6-dev\`)."
  fi
  # Checkouts share the build folder and cargo goes by file times, so it could take another's output as fresh.
  local last="$cache/last-checkout"
  if [ "$(cat "$last" 2>/dev/null)" != "$PWD" ]; then
    touch src/lib.rs src/main.rs crates/*/src/lib.rs
    echo "$PWD" >"$last"
  fi
}

need_linters() {
  cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1 && return
  rustup_add component add clippy rustfmt || conda_install_rust || fail "could not install clippy and rustfmt."
}

cargo_install() {
  say "building $1 into $cache/tools; this takes a few minutes, once"
  # Light optimisation, since these tools take far longer to build than they ever run.
  local command=(env CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off CARGO_TARGET_DIR="$cache/tools/build"
    cargo install --quiet --force --root "$cache/tools" "$@")
  "${command[@]}" --locked || { say "trying again with newer dependencies"; "${command[@]}"; } || return 1
  rm -rf "$cache/tools/build"
  hash -r
}

has_wasm_bindgen() { [ "$(wasm-bindgen --version 2>/dev/null)" = "wasm-bindgen $1" ] && has wasm-bindgen-test-runner; }

need_wasm() {
  has wasm-opt || conda_install conda binaryen || cargo_install wasm-opt ||
    fail "could not install wasm-opt. Install binaryen with your package manager, then try again."
  # The tool and the crate must be of the very same version.
  local version
  version=$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"/\1/p;}' Cargo.lock)
  has_wasm_bindgen "$version" && return
  conda_install conda "wasm-bindgen-cli=$version" >/dev/null 2>&1 && has_wasm_bindgen "$version" && return
  # Its default feature is TLS, which only a remote WebDriver needs.
  cargo_install wasm-bindgen-cli --version "$version" --no-default-features --bin wasm-bindgen --bin wasm-bindgen-test-runner ||
    fail "could not build wasm-bindgen-cli $version."
}

need_trunk() {
  case "$(trunk --version 2>/dev/null)" in
    "trunk 0.2"[1-9].* | "trunk "[1-9]*) ;;
    *) conda_install conda 'trunk>=0.21' || cargo_install trunk || fail "could not install trunk 0.21 or later." ;;
  esac
  # Trunk runs offline, so that it uses the tools above. That keeps its cargo offline too.
  cargo fetch --quiet
}

need_node() {
  local major
  major=$(node -p 'parseInt(process.versions.node)' 2>/dev/null) || major=0
  if [ "$major" -lt 20 ] || ! has npm; then
    conda_install node nodejs=24 || fail "could not install Node.js. Install version 20 or later, then try again."
  fi
  if [ ! -f node_modules/.package-lock.json ] || [ package-lock.json -nt node_modules/.package-lock.json ]; then
    say "installing the npm packages into node_modules"
    npm ci --ignore-scripts --no-audit --no-fund
  fi
}

# The tests of databases need `node:sqlite`. This Node stays off the PATH, so that the rest is tested on the oldest.
need_node24() {
  [ -x "$cache/node24/bin/node" ] || conda_install node24 nodejs=24 ||
    fail "could not install Node 24, which the tests of databases need."
}

# Tests look for `chromium` on the PATH. A browser of another name gets a launcher of that name.
need_browser() {
  chromium --version >/dev/null 2>&1 && return
  rm -f "$cache/tools/bin/chromium"
  local browser
  for browser in chromium-browser google-chrome google-chrome-stable \
    "/Applications/Chromium.app/Contents/MacOS/Chromium" "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"; do
    if has "$browser"; then
      printf '#!/bin/sh\nexec "%s" "$@"\n' "$(command -v "$browser")" >"$cache/tools/bin/chromium"
      chmod +x "$cache/tools/bin/chromium"
      return
    fi
  done
  apt_install chromium chromium-driver ||
    fail "the tests need Chromium or Chrome. Debian: \`apt-get install chromium chromium-driver\`, as root." \
      "macOS: \`brew install --cask google-chrome chromedriver\`."
  hash -r
}

need_webdriver() {
  has chromedriver || apt_install chromium-driver ||
    fail "the component tests need chromedriver. Debian: \`apt-get install chromium-driver\`, as root." \
      "macOS: \`brew install --cask chromedriver\`."
  local sandbox=
  # Chromium does not start as root with its sandbox on.
  if is_root; then sandbox='"--no-sandbox", '; fi
  cat >webdriver.json <<JSON
{
  "goog:chromeOptions": {
    "binary": "$(command -v chromium)",
    "args": [
      $sandbox"--window-size=1280,900", "--no-first-run", "--disable-background-networking",
      "--disable-component-update", "--disable-sync", "--disable-quic"
    ]
  }
}
JSON
}

need_zstd() {
  has zstd || conda_install conda zstd || apt_install zstd ||
    fail "the benchmark needs zstd. Install it with your package manager, then try again."
}

# A real dsh for the plugin's test, with the Node and pnpm that it needs. None of it goes on the PATH.
need_dsh() {
  local manifest=integrations/dsh/test/real/host/package.json host="$cache/dsh/host"
  [ -x "$cache/dsh/node/bin/pnpm" ] || conda_install dsh/node nodejs=24 pnpm=10 ||
    fail "could not install Node 24 and pnpm, which dsh needs."
  cmp -s "$manifest" "$host/installed.json" && return
  say "installing dsh into $host"
  mkdir -p "$host"
  cp "$manifest" "$host/package.json"
  PATH="$cache/dsh/node/bin:$PATH" pnpm install --dir "$host" --no-frozen-lockfile --reporter append-only >"$host/install.log" 2>&1 ||
    fail "could not install dsh. See $host/install.log."
  cp "$manifest" "$host/installed.json"
}

# The other agents, for recordings. They stay off the PATH too.
need_agents() {
  local manifest=tests/agents/installed/package.json folder="$cache/agents"
  bash -c '[ -n "${EPOCHREALTIME:-}" ]' || fail "the recordings need bash 5 or later. macOS: \`brew install bash\`."
  has tmux || apt_install tmux ||
    fail "the recordings need tmux 3.2 or later. Debian: \`apt-get install tmux\`, as root. macOS: \`brew install tmux\`."
  cmp -s "$manifest" "$folder/installed.json" && return
  say "installing the agents into $folder"
  mkdir -p "$folder"
  cp "$manifest" "$folder/package.json"
  # Claude Code's own script, the only one that is run, puts its program in place.
  { npm install --prefix "$folder" --ignore-scripts --no-package-lock --no-audit --no-fund &&
    node "$folder/node_modules/@anthropic-ai/claude-code/install.cjs"; } >"$folder/install.log" 2>&1 ||
    fail "could not install the agents. See $folder/install.log."
  cp "$manifest" "$folder/installed.json"
}

# The SDKs of docs/recipes.md, with a Python of their own.
need_recipes() {
  local requirements=tests/recipes/requirements.txt manifest=tests/recipes/package.json folder="$cache/recipes"
  mkdir -p "$folder"
  [ -x "$folder/python/bin/python" ] || conda_install recipes/python python=3.11 pip ||
    fail "could not install Python, which the recipes need."
  cmp -s "$requirements" "$folder/installed.txt" && cmp -s "$manifest" "$folder/installed.json" && return
  say "installing the recipes' SDKs into $folder"
  cp "$manifest" "$folder/package.json"
  { "$folder/python/bin/python" -m pip install --requirement "$requirements" &&
    npm install --prefix "$folder" --ignore-scripts --no-package-lock --no-audit --no-fund; } >"$folder/install.log" 2>&1 ||
    fail "could not install the recipes' SDKs. See $folder/install.log."
  cp "$requirements" "$folder/installed.txt"
  cp "$manifest" "$folder/installed.json"
}

# The benchmark's rival, as its own native program, and GNU time to meter it.
need_ccusage() {
  local version=20.0.24 folder="$cache/ccusage"
  env time --version >/dev/null 2>&1 || conda_install conda time || fail "could not install GNU time, which the benchmark needs."
  [ -x "$folder/ccusage" ] && grep -qF "$version" "$folder/package.json" && return
  say "installing ccusage into $folder"
  mkdir -p "$folder"
  npm install --prefix "$folder" --ignore-scripts --no-package-lock --no-audit --no-fund "ccusage@$version" >"$folder/install.log" 2>&1 ||
    fail "could not install ccusage. See $folder/install.log."
  install "$folder"/node_modules/@ccusage/ccusage-*/bin/ccusage "$folder/ccusage"
}

# Tests look for `firefox` or `firefox-esr` on the PATH.
need_firefox() {
  if has firefox || has firefox-esr; then return; fi
  local application=/Applications/Firefox.app/Contents/MacOS/firefox
  if has "$application"; then
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$application" >"$cache/tools/bin/firefox"
    chmod +x "$cache/tools/bin/firefox"
    return
  fi
  apt_install firefox-esr ||
    fail "these tests need Firefox. Debian: \`apt-get install firefox-esr\`, as root. macOS: \`brew install --cask firefox\`."
}

[ $# -gt 0 ] || set -- rust linters wasm trunk node browser webdriver
for tool in "$@"; do
  has "need_$tool" || fail "unknown tool \"$tool\". Choose from rust, linters, wasm, trunk, node, node24, browser, webdriver, zstd, dsh, agents, recipes, ccusage and firefox."
  "need_$tool"
done
