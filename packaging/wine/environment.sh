# Sourced by wine-build.sh and wine-check.sh: prepares Wine and a Windows Python, and runs commands among them.

PROJECT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
CACHE=$(realpath -m "${MERILO_BUILD_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/merilo-build}")
DIST=$PROJECT/dist
export DEBIAN_FRONTEND=noninteractive

step() { printf '[%4d s] %s\n' "$SECONDS" "$*"; }

fail() {
    echo "$*" >&2
    exit 1
}

# Runs a command for at most $1 seconds. All that it started or mounted goes when it ends.
contained() {
    timeout --foreground --kill-after=5 "$1" \
        unshare --mount --pid --fork --kill-child --mount-proc "${@:2}" </dev/null 9>&-
}

# Fills $CACHE/$1 by calling make_$1 there, unless that function, given the same $2, has already done so.
cached() {
    local folder=$CACHE/$1 recipe attempt status
    recipe=$({ declare -f "make_$1"; echo "${2:-}"; } | sha256sum)
    [[ -d $folder && -f $folder.done && $(<"$folder.done") == "$recipe" ]] && return
    # A download can time out once and succeed the next time.
    for attempt in 1 2; do
        step "Preparing $1 (attempt $attempt)"
        rm -rf --one-file-system "$folder" "$folder.done"
        mkdir -p "$folder"
        # Bash ignores `set -e` within a condition, so the status is taken by hand.
        set +e
        (set -e; cd "$folder"; "make_$1") >"$folder.log" 2>&1
        status=$?
        set -e
        if ((status == 0)); then
            echo "$recipe" >"$folder.done"
            return
        fi
        tail -n 30 "$folder.log" >&2
    done
    fail "Could not prepare $1: see $folder.log"
}

# Debian 12's Wine 8 cannot open a Qt 6.5 window, so Wine 10 lives in a Debian 13 folder.
make_root() {
    timeout 300 apt-get update || echo "Some of apt's sources did not answer"
    timeout 300 apt-get install -y --no-install-recommends debootstrap debian-archive-keyring
    local mirror
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
    contained 900 debootstrap --variant=minbase trixie "$PWD" "${mirror:?apt knows no Debian mirror}"
    contained 900 chroot . apt-get install -y --no-install-recommends -o Acquire::Retries=3 \
        wine wine64 nsis xvfb xdotool x11-apps netpbm python3 binutils-mingw-w64-x86-64 \
        fonts-liberation fonts-dejavu-core libfreetype6 libfontconfig1 locales
    contained 60 chroot . localedef -i ru_RU -f UTF-8 ru_RU.UTF-8
    contained 60 chroot . localedef -i en_US -f UTF-8 en_US.UTF-8
    contained 60 chroot . apt-get clean
    mkdir project cache dist
}

windows_packages() {
    timeout 600 micromamba create --yes --quiet --root-prefix "$CACHE/conda" --prefix "$PWD/files" \
        --platform win-64 --override-channels --channel conda-forge "$@"
}

make_python() {
    windows_packages python=3.12
    # The installer leaves a Linux-style folder that would shadow Lib.
    rm -rf files/lib
    # Conda leaves licence texts in its download cache, out of notices.py's sight.
    mkdir files/conda-licences
    for record in files/conda-meta/*.json; do
        texts=$(sed -n 's/.*"extracted_package_dir": "\(.*\)".*/\1/p' "$record")/info/licenses
        [[ ! -d $texts ]] || cp -r "$texts" "files/conda-licences/$(basename "$record" .json)"
    done
    timeout 900 uv pip install --python-platform x86_64-pc-windows-msvc --python-version 3.12 \
        --only-binary :all: --link-mode copy --target files/Lib/site-packages \
        --requirements "$PROJECT/packaging/requirements.txt"
}

make_icu() { windows_packages icu=78; }

prepare() {
    ((EUID == 0)) || fail "Run this as root: it unpacks Debian 13 into a folder and enters it."
    [[ $(uname -m) == x86_64 ]] || fail "The Windows build needs an x86-64 machine."
    for program in apt-get micromamba uv; do
        command -v $program >/dev/null || fail "Install $program first: see docs/building.md."
    done
    mkdir -p "$CACHE" "$DIST"
    exec 9>"$CACHE/lock"
    flock --timeout 1800 9 || fail "Another build is using $CACHE."
    cached root
    cached python "$(<"$PROJECT/packaging/requirements.txt")"
    cached icu
}

# Runs a script of this folder in Debian 13, for at most $1 seconds, with no network and a /tmp of its own.
in_debian_13() {
    contained "$1" --net --ipc bash -ec '
        root=$1/root
        mount -t proc proc "$root/proc"
        mount --rbind /dev "$root/dev"
        mount -t tmpfs tmpfs "$root/tmp"
        mount --bind "$1" "$root/cache"
        mount --bind -o ro "$2" "$root/project"
        mount --bind "$3" "$root/dist"
        exec chroot "$root" env --ignore-environment PATH=/usr/bin HOME=/tmp LC_ALL=C.UTF-8 \
            python3 -B -u "/project/packaging/wine/$4" "${@:5}"
    ' bash "$CACHE" "$PROJECT" "$DIST" "${@:2}"
}

build() {
    step "Building"
    in_debian_13 2400 build_in_wine.py
}
