#!/usr/bin/env bash
# Remakes every picture in the manual. Needs ffmpeg, the built site, and what playground.sh needs.
#   docs/images/all.sh [PATH_TO_IMPEL]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
impel=$(realpath "${1:-$here/../../target/release/impel}")
tiles=$(mktemp -d)
trap 'rm -r "$tiles"' EXIT
cd "$tiles"

# tile FILE COLUMNS WIDTH COLOURS: the pictures in this folder, each shrunk to WIDTH.
tile() {
    local rows=$((($(ls ./*.png | wc -l) + $2 - 1) / $2))
    local grid="scale=$3:-1:flags=area,tile=$2x$rows:padding=2:color=0x2a3350"
    local few="split[a][b];[a]palettegen=$4[p];[b][p]paletteuse=dither=none"
    ffmpeg -v error -y -pattern_type glob -i '*.png' -vf "$grid,$few" -frames:v 1 "$here/$1"
    rm ./*.png
}

"$impel" render flock --skip 4 --seconds 3 --fps 20 --size 512x288 --set view.trails=0 -o "$here/flock.gif"

count=100
for name in $("$impel" list | cut -d' ' -f1); do
    "$impel" render "$name" --seconds 10 --size 640x360 --set view.caption=false -o "$((count += 1)).png"
done
tile gallery.png 5 192 160

"$impel" render instrument --seconds 0.6 -o 1.png
"$impel" render instrument --seconds 4 --set toy.mode=chain -o 2.png
"$impel" render pong --seconds 6 -o 3.png \
    --set toy.twist.holes.enabled=true --set toy.twist.obstacles.enabled=true
"$impel" render pong --seconds 6 -o 4.png \
    --set toy.twist.flock.enabled=true --set toy.twist.balls.enabled=true
tile toys.png 2 480 256

count=0
for shot in tear:8 bridge:9 blob:5.2 walker:5; do
    "$impel" render "${shot%:*}" --seconds "${shot#*:}" --size 560x315 -o "$((count += 1)).png"
done
tile structures.png 2 560 256

"$impel" render maze --seconds 14 --size 640x360 -o 1.png
"$impel" render evacuation --seconds 30 --size 640x360 -o 2.png
tile routes.png 2 640 128

count=0
for shot in word:3 slime:10 life:7 epidemic:24 gas:17 breakout:40; do
    "$impel" render "${shot%:*}" --seconds "${shot#*:}" --size 800x450 -o "$((count += 1)).png"
done
tile logic.png 2 560 160

count=0
for shot in hourglass:6 dam:2.4 car:2.8 jelly:3; do
    "$impel" render "${shot%:*}" --seconds "${shot#*:}" --size 800x450 -o "$((count += 1)).png"
done
tile matter.png 2 560 160

node "$here/../../web/tools/phone-pictures.js"
tile phone.png 3 390 128

cd "$here"
"$impel" render galton --seconds 24 --size 405x540 -o galton.png
"$impel" render soundrop --seconds 13.1 -o soundrop.png
"$impel" render harp --seconds 31 -o harp.png
"$impel" render steering/goals.toml --seconds 4.2 -o steering-goals.png
"$impel" render steering/roaming.toml --seconds 17 -o steering-roaming.png
"$impel" render steering/avoiding.toml --seconds 6.5 -o steering-avoiding.png
"$impel" curve steering/curves.toml -o steering-curves.png
"$impel" render predators --seconds 30 --size 640x360 -o steering-predators.png
"$impel" render patrol --seconds 14 --size 640x360 -o steering-patrol.png
"$impel" render doorway --seconds 14 --size 640x360 -o steering-doorway.png

./playground.sh "$impel"
