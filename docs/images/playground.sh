#!/usr/bin/env bash
# Remakes playground.png from the real window. Needs Xvfb, xdotool, ffmpeg and a Vulkan driver.
#   docs/images/playground.sh [PATH_TO_IMPEL]
set -euo pipefail
here=$(dirname "$(realpath "$0")")
impel=$(realpath "${1:-$here/../../target/release/impel}")

if [ -z "${INSIDE_XVFB:-}" ]; then
  exec env -u WAYLAND_DISPLAY INSIDE_XVFB=1 WINIT_X11_SCALE_FACTOR=1 \
    xvfb-run --auto-servernum --server-args="-screen 0 1280x720x24 -nocursor" "$0" "$impel"
fi

"$impel" &
trap 'kill $!' EXIT
xdotool search --sync --onlyvisible --name impel windowfocus sleep "${WAIT:-10}"
# Single steps from the start give the same moment on any machine.
xdotool key p r key --repeat 270 --repeat-delay 1 period
# The Forces tab, and a bird that flees the hawk.
xdotool sleep 2 mousemove 1052 164 click 1 sleep 1 mousemove 384 297 click 1 sleep 1 mousemove 640 5 sleep 3
ffmpeg -v error -y -f x11grab -draw_mouse 0 -i "$DISPLAY" -frames:v 1 \
  -vf 'trim=end_frame=1,split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none' "$here/playground.png"
