# shellcheck shell=bash
# What the scripts share. Linux only.
# Sourcing it makes $work, a folder that goes with the script's background jobs when it ends.
export LC_ALL=C
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null || true; wait; rm -rf "$work"' EXIT

fail() {
    echo "$(basename "$0"): $*" >&2
    exit 1
}

# Installs Debian's packages of these names.
install_packages() {
    local as_root=()
    command -v apt-get >/dev/null || fail "install these first: $*"
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Luau is written in C++.
need_compilers() {
    { command -v gcc && command -v g++; } >/dev/null || install_packages gcc g++ libc6-dev
}

# Sets $GAVEL to a release build, unless it is set.
find_gavel() {
    [[ -z ${GAVEL:-} ]] || return 0
    local root
    root=$(dirname "$0")/..
    cargo build --release --locked --manifest-path "$root/Cargo.toml"
    GAVEL=${CARGO_TARGET_DIR:-$root/target}/release/gavel
}

# await WHAT COMMAND...
await() {
    for _ in $(seq 900); do
        if "${@:2}"; then return; fi
        sleep 0.1
    done
    tail -n 20 "$work"/*.log >&2
    fail "gave up waiting for $1"
}

# The value of a key in each line of flat JSON on standard input.
field() {
    sed -nE "s/.*\"$1\":\"?([^\",}]*).*/\1/p"
}

# serve NAME FLAGS...: starts a server whose data folder and log are called NAME, and sets $server,
# $quic and $http. The ports are free ones, unless $listen names others.
# shellcheck disable=SC2034 # The caller reads them.
serve() {
    local log=$work/$1.log
    : >"$log"
    # shellcheck disable=SC2086
    "$GAVEL" serve ${listen:---listen 127.0.0.1:0 --http 127.0.0.1:0} --data-dir "$work/$1" \
        --log-format json "${@:2}" 2>"$log" &
    server=$!
    await "the server" grep -q '"listening"' "$log"
    quic=$(field quic <"$log")
    http=$(field http <"$log")
}

# metric HTTP NAME
metric() {
    curl -sSf --noproxy '*' "http://$1/metrics" | awk -v name="$2" '$1 == name { print $2 }'
}

# has_players HTTP COUNT
has_players() {
    [[ $(metric "$1" gavel_players) == "$2" ]]
}

resident_kib() {
    awk '/^VmRSS/ { print $2 }' "/proc/$1/status"
}
