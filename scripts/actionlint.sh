#!/bin/sh
# Check the GitHub workflows, with the actionlint on the PATH or else with conda-forge's.
set -eu
PATH="$PATH:$PWD/build/actionlint/bin"
if ! command -v actionlint >/dev/null; then
  command -v micromamba >/dev/null || { echo "Please install actionlint or micromamba." >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$PWD/build/actionlint" --channel conda-forge actionlint=1.7.12
fi
exec actionlint .github/workflows/*.yml
