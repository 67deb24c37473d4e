# shellcheck shell=bash
# The ways to time a row. embm and its peer take turns, and each one's best run counts.

# Whether the row's name, or its table's, holds the word that was asked for.
wanted() {
    local both="$title $1"
    [[ ${both,,} == *"${only,,}"* ]]
}

# table TITLE [alone]: the heading is printed with the first row. `alone` leaves out the peer.
table() {
    title=$1
    printf '%s' "${remarks:+$'\n'}${remarks:-}"
    remarks=
    heading=$'\n'"### $1"$'\n\n| | embm, ms | MB | peer | peer, ms | peer / embm |\n|---|--:|--:|---|--:|--:|\n'
    [ $# = 1 ] || heading=$'\n'"### $1"$'\n\n| | ms | MB |\n|---|--:|--:|\n'
}

# remark COMMAND: a line under the table, if the row before it was run.
remark() {
    [ -z "$last_ran" ] || remarks+="- $("$@")"$'\n'
}

least() {
    awk -v a="$1" -v b="$2" 'BEGIN { print a != "" && a + 0 < b + 0 ? a : b }'
}

# These two run a command, and print its milliseconds and its peak memory in megabytes.
whole_command() {
    [[ ! $1 =~ (ours|peer)\.[a-z]+ ]] || rm -rf "${BASH_REMATCH[0]}"
    local status=0
    eval "stopwatch measured $1" >output 2>errors </dev/null || status=$?
    # Status 1 from embm means that two pictures differ.
    ((status == 0)) || [[ $status = 1 && $1 = embm* ]] || { echo "$1: $(cat errors)" >&2; return 1; }
    cat measured
}

median_frame() {
    whole_command "$1" >timing || return 1
    echo "$(sed 's/.*"median_ms": \([0-9.]*\).*/\1/' output) $(cut -d ' ' -f 2 timing)"
}

# report NAME MS MB [PEER MS]
report() {
    printf '%s' "$heading"
    heading=
    awk -v name="$1" -v ours="$2" -v memory="$3" -v peer="${4:-}" -v theirs="${5:-}" '
        function ms(x) { return sprintf(x < 10 ? "%.2f" : x < 100 ? "%.1f" : "%.0f", x) }
        BEGIN { printf "| %s | %s | %.0f |", name, ms(ours), memory
                if (peer) printf " %s | %s | %.2f |", peer, ms(theirs), theirs / ours
                print "" }'
}

# row MEASURE NAME COMMAND [PEER COMMAND]: at least two rounds, and more for about three seconds.
# A row that fails is left out, and counted in `failures`.
row() {
    last_ran=
    wanted "$2" || return 0
    inputs_make "${@:3}" </dev/null
    local best='' peer_best='' ours theirs round start=$SECONDS
    for ((round = 0; round < 2 || (round < 20 && SECONDS - start < 3); round++)); do
        if ! ours=$("$1" "$3") || { [ $# -gt 3 ] && ! theirs=$("$1" "$5"); }; then
            failures=$((failures + 1))
            return 0
        fi
        best=$(least "$best" "${ours% *}")
        [ $# = 3 ] || peer_best=$(least "$peer_best" "${theirs% *}")
    done
    report "$2" "$best" "${ours#* }" "${4:-}" "$peer_best"
    last_ran=yes
}

# window NAME OPTIONS [ACTION]: from the start, or from a shell command, to the next frame shown.
window() {
    wanted "$1" || return 0
    inputs_make "$2" </dev/null
    local best='' round start shown memory
    for round in 1 2 3; do
        : >frames
        start=$EPOCHREALTIME
        eval "LD_PRELOAD=$build/swap_log.so exec embm $2" >frames 2>errors &
        until [ -s frames ]; do sleep 0.05 && kill -0 $! || exit 1; done
        if [ $# -gt 2 ]; then
            sleep 1
            start=$EPOCHREALTIME
            eval "$3"
        fi
        until shown=$(awk -v start="$start" '$1 / 1e9 > start { print ($1 / 1e9 - start) * 1000; exit }' frames) &&
            [ -n "$shown" ]; do sleep 0.2 && kill -0 $! || exit 1; done
        best=$(least "$best" "$shown")
        memory=$(awk '/VmHWM/ { print $2 / 1024 }' "/proc/$!/status")
        xdotool key q
        wait $!
    done
    report "$1" "$best" "$memory"
}
