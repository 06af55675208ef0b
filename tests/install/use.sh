# shellcheck shell=bash disable=SC2154 # common.sh is read first
# What a user does with an installed rubble. The script that reads this defines `as_user COMMAND...`,
# which runs a command in an empty folder of the system under test. The X server and the tools that
# judge the results stay outside it, so that they bring it no package.

check_window() {
    local display program window
    rm -f "$scratch/display"
    mkfifo "$scratch/display"
    Xvfb -displayfd 1 -screen 0 1024x768x24 -noreset -nolisten tcp >"$scratch/display" 2>/dev/null &
    read -r display <"$scratch/display"
    local -x DISPLAY=:$display
    as_user env DISPLAY="$DISPLAY" timeout 120 rubble -n 200 --screenshot window.png >/dev/null &
    program=$!
    until window=$(xdotool search --onlyvisible --name '^rubble'); do
        kill -0 "$program" 2>/dev/null || fail "no window opened"
        sleep 0.1
    done
    xdotool windowfocus --sync "$window" key q
    wait "$program" || fail "the window ended with status $?"
    as_user cat window.png >"$scratch/window.png"
    check_drawn "$scratch/window.png"
}

# The sky is dark, and lit grains are not.
check_drawn() {
    local brightest
    brightest=$(ffmpeg -v error -i "$1" -frames:v 1 -vf crop=iw/3:ih/3,boxblur=1 -f rawvideo \
        -pix_fmt gray - | od -An -v -tu1 -w1 | sort -n | tail -n 1)
    [ "$brightest" -gt 80 ] || fail "${1##*/} shows no grains"
}

check_video() {
    as_user rubble run -n 50 --until 0.1 --record video.mp4 --size 320x180 --fps 6 --duration 1 \
        >/dev/null
    as_user cat video.mp4 >"$scratch/video.mp4"
    expect "the video's width, height and frames" 320,180,6 "$(ffprobe -v error -count_frames \
        -show_entries stream=width,height,nb_read_frames -of csv=p=0 "$scratch/video.mp4")"
    check_drawn "$scratch/video.mp4"
}

# check_python PREFIX
check_python() {
    as_user python3 - "$1" <"$here/use.py"
}

# check_use PREFIX
check_use() {
    check_window
    check_video
    check_python "$1"
}
