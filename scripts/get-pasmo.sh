#!/bin/sh
# Makes sure that there is a pasmo. Failing $PASMO and PATH, it unpacks Debian's package into
# .tools, where the bench also looks. That needs no root.
set -eu
cd "$(dirname "$0")/.."

if [ -n "${PASMO:-}" ] || command -v pasmo >/dev/null || [ -x .tools/pasmo ]; then
    exit 0
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

download() {
    (cd "$work" && apt-get -qq "$@" download pasmo)
}

# A new machine has no package lists, and only root may fill the usual folder.
download_with_own_lists() {
    mkdir -p "$work/lists/partial" "$work/cache/archives/partial"
    set -- -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work/cache"
    apt-get -qq "$@" update
    download "$@"
}

unpack() {
    dpkg -x "$work"/pasmo_*.deb "$work/root" &&
        mkdir -p .tools &&
        cp "$work/root/usr/bin/pasmo" .tools/pasmo.part &&
        mv .tools/pasmo.part .tools/pasmo
}

echo "Unpacking Debian's pasmo into .tools"
if ! { { download || download_with_own_lists; } && unpack; } >"$work/log" 2>&1; then
    tail -n 3 "$work/log" >&2
    echo "The pasmo assembler is missing, and Debian's package could not be fetched." >&2
    echo "Build it from https://pasmo.speccy.org, then put it on PATH or name it in \$PASMO." >&2
    exit 2
fi
