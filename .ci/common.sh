# Functions for the scripts in this folder.

fail() {
    echo "$*" >&2
    exit 1
}

maven() {
    mvn --batch-mode --no-transfer-progress "$@"
}

# step TITLE COMMAND...
step() {
    local title=$1 started=$SECONDS
    shift
    echo "== $title"
    "$@"
    echo "   passed in $((SECONDS - started)) s"
}

# showing PATTERN COMMAND...: shows the matching lines as they come, and the whole output if the command fails.
showing() {
    local pattern=$1 log status=0
    shift
    log=$(mktemp)
    "$@" 2>&1 | tee "$log" | { grep --line-buffered --text --extended-regexp "$pattern" || true; } || status=$?
    ((status == 0)) || cat "$log"
    rm "$log"
    return "$status"
}

quietly() {
    showing '^\[ERROR\]' "$@"
}

# Of Maven's output: the modules, their totals of tests, the consumer projects' results, and errors.
summarised() {
    showing '^\[ERROR\]|Building .*\[[0-9]+/[0-9]+\]|Tests run:.*Skipped: [0-9]+$|pom\.xml \.+ ' "$@"
}
