# shellcheck shell=bash
# Makes the benchmarks' inputs, once each, from the project's own data with grain added. Other
# programs write them wherever they can, so that we do not only read our own files.

ffmpeg='ffmpeg -v error -y -i'

# A 2:1 panorama of the room, with a photograph's grain.
panorama_make() {
    embm-tex cube "$root/data/room_px.raw" --layout equirect --size $(($1 / 4)) -o smooth.ppm
    $ffmpeg smooth.ppm -vf format=gbrp,noise=alls=6 -pix_fmt bgr24 -rle 0 "$2"
    rm smooth.ppm
}

# A bumpy torus of about this many triangles.
mesh_make() {
    awk -v n="$(awk "BEGIN { print int(sqrt($1 / 2)) + 1 }")" 'BEGIN {
        for (i = 0; i <= n; i++) for (j = 0; j <= n; j++) {
            a = 6.2831853 * (i % n) / n; b = 6.2831853 * (j % n) / n; r = 0.4 + 0.02 * sin(9 * a) * sin(7 * b)
            printf "v %.6f %.6f %.6f\nvt %.5f %.5f\n", (1 + r * cos(b)) * cos(a), (1 + r * cos(b)) * sin(a),
                r * sin(b), 6 * i / n, 3 * j / n
        }
        for (i = 0; i < n; i++) for (j = 0; j < n; j++) {
            p = i * (n + 1) + j + 1; q = p + n + 1
            printf "f %d/%d %d/%d %d/%d %d/%d\n", p, p, q, q, q + 1, q + 1, p + 1, p + 1
        }
    }' >"$2"
}

# One face, with a ragged edge of this many corners.
outline_make() {
    awk -v n="$1" 'BEGIN {
        for (i = 0; i < n; i++) {
            a = 6.2831853 * i / n; r = 1
            for (k = 2; k < n; k *= 2) r += sin(k * (a + 1)) / k ^ 0.8 / 2
            printf "v %.6f %.6f 0\n", r * cos(a), r * sin(a)
        }
        printf "f"; for (i = 1; i <= n; i++) printf " %d", i; print ""
    }' >"$2"
}

# Names are KIND_SIZE.FORMAT.
input_make() {
    [ ! -e "$1" ] || return 0
    local size=${1#*_}
    size=${size%%.*}
    case $1 in
    pano_*.tga) panorama_make "$size" "$1" ;;
    mesh_*.obj) mesh_make "$size" "$1" ;;
    outline_*.obj) outline_make "$size" "$1" ;;
    pano_*.hdr) input_make "pano_$size.tga" && embm-tex convert "pano_$size.tga" -o "$1" ;;
    mesh_*.kit) input_make "mesh_$size.obj" && embm kit "$1" --mesh "mesh_$size.obj" --size 64x64 >/dev/null ;;
    photo_*.ppm) input_make pano_4096.tga &&
        $ffmpeg pano_4096.tga -vf "scale=$size:$size,format=gbrp,noise=alls=4" "$1" ;;
    heights_*.png) input_make "photo_$size.ppm" && $ffmpeg "photo_$size.ppm" -pix_fmt gray "$1" ;;
    terraces_*.png) # smooth ripples, enlarged and then rounded to 8 bits
        embm-tex convert "$root/data/ripples.raw" -o ripples.png
        $ffmpeg ripples.png -vf "scale=$size:$size" -pix_fmt gray16be steps.png
        embm-tex convert steps.png --bits 8 -o "$1"
        ;;
    bc1_*.dds) input_make "photo_$size.ppm" && embm-tex convert "photo_$size.ppm" --format bc1 --no-mips -o "$1" ;;
    right_*.png) embm render --size "${size}x$size" --samples 1 --rotate 20,30,10 -o "$1" ;;
    wrong_*.png) embm render --size "${size}x$size" --samples 1 --rotate 20,30,10 \
        --mistake normal-y-flipped --mistake cube-z-not-flipped -o "$1" ;;
    esac
}

# Makes every input that a command names.
inputs_make() {
    local name
    for name in $(grep -oE '\b[a-z0-9]+_[0-9]+\.[a-z]+' <<<"$*" | sort -u); do
        input_make "$name"
    done
}
