#!/usr/bin/env bash
# Remakes playground.png and building.png from the real window. Needs Xvfb, xdotool, ffmpeg and a Vulkan driver.
#   docs/images/playground.sh [PATH_TO_IMPEL]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
impel=$(realpath "${1:-$here/../../target/release/impel}")

if [ -z "${INSIDE_XVFB:-}" ]; then
  exec env -u WAYLAND_DISPLAY INSIDE_XVFB=1 WINIT_X11_SCALE_FACTOR=1 \
    xvfb-run --auto-servernum --server-args="-screen 0 1280x720x24 -nocursor" "$0" "$impel"
fi

grab() {
  xdotool mousemove 640 5 sleep 3
  ffmpeg -v error -y -f x11grab -draw_mouse 0 -i "$DISPLAY" -frames:v 1 \
    -vf 'trim=end_frame=1,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none' "$here/$1"
}

# draw KEY X Y X Y: a stroke with the tool that has this key.
draw() {
  xdotool key "$1" sleep 0.5 mousemove "$2" "$3" sleep 0.5 mousedown 1 sleep 0.3 \
    mousemove "$4" "$5" sleep 0.3 mouseup 1 sleep 0.5
}

"$impel" &
trap 'kill $!' EXIT
xdotool search --sync --onlyvisible --name impel windowfocus sleep "${WAIT:-10}"
# Single steps from the start give the same moment on any machine.
xdotool key p r key --repeat 270 --repeat-delay 1 period
# The Forces tab, and one bird.
xdotool sleep 2 mousemove 1052 164 click 1 sleep 1 mousemove 810 320 click 1 sleep 1
grab playground.png

xdotool key ctrl+n sleep 1 key ctrl+g sleep 1
draw 4 250 110 400 110
draw 3 400 110 400 260
draw 5 560 110 780 150
draw 6 130 470 600 580
draw 7 150 380 200 330
draw 8 770 420 870 420
xdotool key ctrl+1 sleep 1
draw 1 400 260 400 260
grab building.png
