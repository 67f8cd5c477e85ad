#!/usr/bin/env bash
# check.sh BUILD_DIR COMPILER FLAGS: installs core, then builds and runs the example outside the checkout.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cmake --install "$1" --component core --prefix "$scratch/prefix"
cp -r "$(dirname "$0")" "$scratch/source"
cmake -S "$scratch/source" -B "$scratch/build" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix" \
    -DCMAKE_CXX_COMPILER="$2" -DCMAKE_CXX_FLAGS="$3"
cmake --build "$scratch/build"
said=$("$scratch/build/example")
echo "$said"
[[ $said == "the task was cancelled" ]]
