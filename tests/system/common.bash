#!/usr/bin/env bash
# What the checks in this folder share. Each needs more of the machine than a unit test may ask for.
set -euo pipefail
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
toolchain_path=$PATH
PATH=$root/build:$root/build/tests:/usr/bin:$PATH
# The targets are Debian's programs, but its compiler and CMake may be too old to build howbig.
with_toolchain() { PATH=$toolchain_path "$@"; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# expect WHAT WANTED ACTUAL, where WANTED is a shell pattern.
expect() {
  # shellcheck disable=SC2053
  if [[ $3 != $2 ]]; then
    printf 'FAILED: %s\n  wanted: %s\n  got:    %s\n' "$1" "$2" "$3" >&2
    exit 1
  fi
  echo "ok: $1"
}

eventually() {
  for _ in $(seq 1200); do
    "$@" && return
    sleep 0.1
  done
  echo "FAILED: still not so: $*" >&2
  exit 1
}
