#!/bin/sh
# Runs the Windows build under Wine: check, bench, the window, and the image tests. "make cross" builds them, and gives a display.
set -eu
cd "$(dirname "$0")/.."
export WINEPREFIX="$PWD/out/wine" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml="
mkdir -p out
trap 'wineserver -k' EXIT # that of this prefix alone
wineboot -i

# Go's runtime gets its random numbers from a library that Wine 8 lacks.
library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
[ -f "$library" ] || x86_64-w64-mingw32-gcc -shared -x c -o "$library" - -ladvapi32 <<-END
	unsigned char SystemFunction036(void *, unsigned long);
	__declspec(dllexport) int ProcessPrng(void *to, unsigned long long size) { return SystemFunction036(to, size); }
END

for symbol in NvOptimusEnablement AmdPowerXpressRequestHighPerformance; do
	x86_64-w64-mingw32-objdump -p bin/shadowdemo.exe | grep -q "\] $symbol$" || { echo "$symbol is not exported" >&2 && exit 1; }
done
wine bin/shadowdemo.exe check
wine bin/shadowdemo.exe bench examples/scenes/still-life.toml --size 320x180 --quality low --frames 5

# A double click starts the program as a child of Explorer, with no arguments. It must open the demo, and take keys.
cp bin/shadowdemo.exe "$WINEPREFIX/drive_c/"
rm -f "$WINEPREFIX"/drive_c/shadowdemo-*.png
(cd "$WINEPREFIX/drive_c" && exec wine explorer /desktop=clicked,1280x800 'C:\shadowdemo.exe') &
desktop=$!
tries=0
until [ -s "$WINEPREFIX/drive_c/shadowdemo-001.png" ]; do
	[ $((tries += 1)) -le 30 ] || { echo "the demo did not save a screenshot" >&2 && exit 1; }
	sleep 5
	xdotool mousemove 700 100 click 1 key p
done
xdotool key Escape
timeout 120 tail --pid=$desktop -f /dev/null
echo "the window took a screenshot, and quit"

cd render
CI=true MESA_GL_VERSION_OVERRIDE=4.1 MESA_GLSL_VERSION_OVERRIDE=410 wine ../bin/render.test.exe -test.timeout 60m -test.skip Soak
