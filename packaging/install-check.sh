#!/bin/bash
# Installs Merilo from a wheel and from a git URL, each into a clean environment outside the checkout,
# and runs it there. The git URL gives the last commit, and the wheel gives the working tree.
set -euo pipefail
project=$(realpath "$(dirname "$0")/..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
unset PYTHONPATH VIRTUAL_ENV
export QT_QPA_PLATFORM=offscreen MERILO_HOME=$scratch/home

check() {
    local name=$1 requirement=$2 merilo=$scratch/$1/bin/merilo
    echo "Installing from the $name"
    uv venv --quiet "$name"
    timeout 900 uv pip install --quiet --python "$name" "$requirement"
    timeout 120 "$merilo" example audit -o "$name-example.xlsx" --lang ru
    timeout 120 "$merilo" audit "$name-example.xlsx" -o "$name-result.xlsx" --lang ru >answer.txt
    head -n 1 answer.txt
    test -s "$name-result.xlsx"
    # The window needs the files that are not Python: icons, styles, translations and the manual.
    timeout 900 "$merilo" --self-check --lang ru
}

# The wheel is built from the source archive, so a file missing from either shows.
timeout 600 uv build --quiet --out-dir built "$project"
check wheel "$(echo "$scratch"/built/merilo-*.whl)"
check repository "git+$(python3 -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$project")"
