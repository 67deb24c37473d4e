# shellcheck shell=bash
# The ways to time a row. Ours and the peers take turns, and each one's best run counts.

heading() {
    pending=$(printf '\n### %s\n\n| | %s | MB | peer | %s | peer / embm |\n|---|--:|--:|---|--:|--:|' "$1" "$2" "$2")
}

# Whether a row's name holds the word that was asked for.
wanted() {
    [[ $1 == *"${only:-}"* ]] || return 1
    [ -z "$pending" ] || echo "$pending"
    pending=
}

least() {
    awk -v a="$1" -v b="$2" 'BEGIN { print a != "" && a + 0 < b + 0 ? a : b }'
}

# These two run a command, and print its milliseconds and its peak memory in megabytes.
whole_command() {
    [[ $1 =~ ^sh || ! $1 =~ (ours|peer)\.[a-z]+ ]] || rm -f "${BASH_REMATCH[0]}"
    local status=0
    eval "stopwatch measured $1" >output 2>errors </dev/null || status=$?
    # Status 1 from a comparison means that it found a difference.
    ((status == 0)) || [[ $status = 1 && $1 =~ ^(embm|compare) && $(cat errors) != *error* ]] || return 1
    cat measured
}

median_frame() {
    whole_command "$1" >timing || return 1
    echo "$(sed 's/.*"median_ms": \([0-9.]*\).*/\1/' output) $(cut -d ' ' -f 2 timing)"
}

# row NAME MEASURE OURS [PEER COMMAND]...: only the fastest peer is shown.
row() {
    local name=$1 measure=$2 ours=$3 best='' memory='' peer='' peer_best='' round result i
    wanted "$name" || return 0
    local peers=("${@:4}") start=$SECONDS
    for ((round = 1; round <= 40; round++)); do
        result=$("$measure" "$ours") || { cat errors >&2; exit 1; }
        best=$(least "$best" "${result% *}")
        memory=${result#* }
        for ((i = 0; i < ${#peers[@]}; i += 2)); do
            # A peer that cannot do the job, or that came second, is not run again.
            [ "$round" = 1 ] || [ "${peers[i]}" = "$peer" ] || continue
            result=$("$measure" "${peers[i + 1]}") || continue
            peer_best=$(least "$peer_best" "${result% *}")
            [ "$peer_best" != "${result% *}" ] || peer=${peers[i]}
        done
        ((round < 2 || SECONDS - start < patience)) || break
    done
    report "$name" "$best" "$memory" "$peer" "$peer_best"
}

report() {
    awk -v name="$1" -v ours="$2" -v memory="$3" -v peer="${4:-}" -v theirs="${5:-}" '
        function ms(x) { return sprintf(x < 10 ? "%.2f" : x < 100 ? "%.1f" : "%.0f", x) }
        BEGIN { printf "| %s | %s | %.0f | %s | %s | %s |\n", name, ms(ours), memory, peer,
                       theirs ? ms(theirs) : "", theirs ? sprintf("%.2f", theirs / ours) : "" }'
}

# window NAME OPTIONS [ACTION]: from the start, or from a shell command, to the next frame shown.
window() {
    wanted "$1" || return 0
    local best='' round start shown memory
    for round in 1 2 3 4 5; do
        : >frames
        start=$EPOCHREALTIME
        eval "LD_PRELOAD=$build/swap_log.so exec embm $2" >frames &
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
