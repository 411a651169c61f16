# Starts and stops servers on loopback for the scripts in this folder. It needs what "mvn verify" has built.

[[ -f examples/target/classpath ]] || fail "examples/target/classpath is missing: run mvn verify first."
java=(java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC --class-path "examples/target/classes:$(< examples/target/classpath)")
example=("${java[@]}" io.tickloop.examples.Main)
scratch=$(mktemp -d)
declare -A pids

clean_up() {
    local status=$?
    ((status == 0)) || tail --verbose "$scratch"/*.log >&2 || true
    ((${#pids[@]} == 0)) || kill "${pids[@]}" 2> /dev/null || true
    wait
    rm -rf "$scratch"
}
trap clean_up EXIT

# start NAME COMMAND...: runs a server for two minutes at most. timeout passes a TERM on, and the exit status back.
start() {
    local name=$1
    shift
    : > "$scratch/$name.log"
    timeout --foreground --kill-after=10 120 "$@" >> "$scratch/$name.log" 2>&1 &
    pids[$name]=$!
}

# port_of NAME: waits for the line that ends with the server's address, and prints the port.
port_of() {
    local deadline=$((SECONDS + 30)) pattern='127\.0\.0\.1(:| -p )([0-9]+)'$'\n'
    until [[ $(cat "$scratch/$1.log" && echo .) =~ $pattern ]]; do
        kill -0 "${pids[$1]}" 2> /dev/null && ((SECONDS < deadline)) || fail "$1 has not started."
        sleep 0.05
    done
    echo "${BASH_REMATCH[2]}"
}

# stop NAME...: TERM must stop each example cleanly.
stop() {
    local name status
    for name; do
        status=0
        kill -TERM "${pids[$name]}"
        wait "${pids[$name]}" || status=$?
        unset "pids[$name]"
        check "$name stops on TERM" "0 Stopped." "$status $(tail --lines=1 "$scratch/$name.log")"
    done
}

# check CLAIM PATTERN ACTUAL: the pattern is a glob.
check() {
    [[ $3 == $2 ]] || fail "$1: expected \"$2\", but got \"$3\""
    echo "ok: $1"
}

# refused CLAIM PATTERN EXAMPLE SETTING...: the example must end with one line.
refused() {
    local claim=$1 pattern=$2 printed status=0
    shift 2
    printed=$(timeout 30 "${example[@]}" "$@" 2>&1) || status=$?
    check "$claim" "status 2, 1 line: $pattern" "status $status, $(wc --lines <<< "$printed") line: $printed"
}

fetch() {
    curl --disable --silent --show-error --noproxy '*' --max-time 20 "$@"
}
