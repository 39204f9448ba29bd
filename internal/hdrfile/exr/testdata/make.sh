#!/bin/sh
# Writes the files in this folder with oiiotool and the OpenEXR tools. The tests expect NAME.FORM.exr to decode to just
# what NAME.exr does. That one is in ZIP, and for a lossy form it is oiiotool's own decoding.
set -eu
cd "$(dirname "$0")"
save() { oiiotool --nosoftwareattrib "$@"; }

# The size leaves part of a chunk, a tile and a block. There are gradients, negative values, noise and a flat patch.
save --pattern fill:topleft=0.1,0.5,9,1:topright=3,0,0,0.5:bottomleft=-1,2,0.3,0:bottomright=400,300,1,1 21x35 4 \
	--noise:type=gaussian:stddev=0.02 --fill:color=1,2,3,1 16x24+0+4 --compression zip -d half -o half.exr \
	--mulc 1.001 -d float -o float.exr
for codec in none rle zips; do
	save half.exr --compression $codec -o half.$codec.exr
done
save half.exr --compression pxr24 -o half.pxr24.exr
save half.exr --compression zip --tile 16 12 -o half.tiled.exr
save half.exr --attrib openexr:lineOrder decreasingY --tile 8 8 -o half.decreasing.exr
exrmaketiled -m -t 8 8 half.exr half.mipmap.exr
exrmaketiled -r -u -t 32 32 -z zip half.exr half.ripmap.exr
save half.exr --ch Z=R --attrib oiio:subimagename depth half.exr --attrib oiio:subimagename color --siappend \
	-o half.multipart.exr

lossy() {
	name=$1
	shift
	save "$@" -o "$name.packed.exr"
	save "$name.packed.exr" --scanline --compression zip -o "$name.exr"
}
lossy pxr24 float.exr --compression pxr24
lossy b44 half.exr --compression b44
lossy b44a float.exr -d R=half -d G=half -d B=float -d A=half --compression b44a
lossy dwaa half.exr --ch R,G,B,A,Z=R,Albedo.R=B,Albedo.G=R,Albedo.B=G --compression dwaa
lossy dwab float.exr --compression dwab
lossy dwagrey half.exr --ch Y=G,A --compression dwaa

# oiiotool never marks a channel as perceptually linear, but it obeys the mark.
for name in b44 dwagrey; do
	perl -0777 -pe 's/\0([GY])\0\x01\0\0\0\0/\0$1\0\x01\0\0\0\x01/' $name.packed.exr >${name}linear.packed.exr
	save ${name}linear.packed.exr --compression zip -o ${name}linear.exr
done
rm float.exr

# PIZ gains nothing on so few pixels, and would store them as they are.
save --pattern fill:topleft=1,2,3,1:topright=1.1,2,3,0.5:bottomleft=1,2.2,3,0:bottomright=1.1,2,3.3,1 77x45 4 \
	--fill:color=1,2,3,1 30x10+3+4 -d half --compression zip -o wide.exr
save wide.exr --compression piz -o wide.piz.exr -d float -o wide.pizfloat.exr -d half --tile 48 40 -o wide.piztiled.exr

# PIZ changes its arithmetic when a chunk has over 2^14 different words.
python3 - <<'END'
import struct
values = struct.unpack("<16640e", struct.pack("<16640H", *range(16640)))
open("ramp.pfm", "wb").write(b"Pf\n520 32\n-1.0\n" + struct.pack("<16640f", *values))
END
save ramp.pfm -d half --compression zip -o ramp.exr --compression piz -o ramp.piz.exr
rm ramp.pfm
