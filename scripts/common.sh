# shellcheck shell=bash
# Functions for install.sh, test.sh, the release script and CI. They run in the repository's root.

fail() {
  echo "${0##*/}: $*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

need_go() { has go || fail "Go is not on PATH; get it from https://go.dev/dl"; }

source_version() {
  { [ -e .git ] && git describe --tags --always --dirty 2>/dev/null; } || echo devel
}

# build_planted OUTPUT VERSION [GO FLAG...] builds the static binary.
build_planted() {
  local output=$1 stamp="github.com/planted/planted/kernel/internal/version.stamp=$2"
  shift 2
  CGO_ENABLED=0 go build -buildvcs=false -ldflags "-s -w -X $stamp" "$@" -o "$output" ./kernel/cmd/planted
}

# use_environment NAME PACKAGE... puts a private Python environment first on
# PATH. It is made on first use, and again when the list of packages changes.
use_environment() {
  local dir="${PLANTED_ENVIRONMENTS:-${XDG_CACHE_HOME:-$HOME/.cache}/planted}/$1"
  shift
  if [ "$(cat "$dir/planted-packages" 2>/dev/null)" != "$*" ]; then
    echo "Making a private environment in $dir with: $*"
    rm -rf "$dir"
    mkdir -p "${dir%/*}"
    create_environment "$dir" "$@"
    echo "$*" >"$dir/planted-packages"
  fi
  export PATH="$dir/bin:$PATH"
}

# create_environment DIR PACKAGE... takes the names that conda-forge uses.
create_environment() {
  local dir=$1 conda
  shift
  for conda in micromamba mamba conda; do
    if has "$conda"; then
      "$conda" create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge python=3.12 "$@"
      return
    fi
  done
  set -- "${@/playwright-python/playwright}"
  if has uv; then
    uv venv --quiet "$dir"
    uv pip install --quiet --python "$dir/bin/python" "$@"
  elif has python3; then
    python3 -m venv "$dir"
    "$dir/bin/python" -m pip install --quiet "$@"
  else
    fail "Jupyter needs micromamba, conda, uv or python3, and none is on PATH"
  fi
}
