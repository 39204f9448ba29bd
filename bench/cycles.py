"""Renders Lambertian scenes with the path tracer and with Blender's Cycles, and compares them in linear light.

    blender -b --factory-startup --python-exit-code 1 -P bench/cycles.py -- bin/shadowdemo out/cycles [SKY.hdr]

Needs Debian's blender and openimageio-tools. Each scene is a courtyard of boxes, lit by a sun, a lamp or a
panorama. It fails if the means of any block of 32 x 32 pixels differ by over 2%. It also has oiiotool read our EXR
and PFM files, and has us read Blender's EXR. Last, it times both to equal noise in a room with one window.
"""
import array
import math
import pathlib
import subprocess
import sys
import time

import bpy
from mathutils import Vector

WIDTH, HEIGHT, BLOCK, SAMPLES, BOUNCES, FOV = 192, 128, 32, 256, 4, 50
EYE, TARGET = (1.5, 2.2, 3.4), (-0.5, 0.6, -1)
BOXES = [  # middle, size, colour; Y is up
    ((0, -0.1, 0), (8, 0.2, 8), (0.6, 0.6, 0.6)),
    ((0, 1.5, -4), (8, 3, 0.2), (0.7, 0.7, 0.5)),
    ((-4, 1.5, 0), (0.2, 3, 8), (0.7, 0.2, 0.1)),
    ((4, 1.5, 0), (0.2, 3, 8), (0.1, 0.5, 0.2)),
    ((-2.5, 3.1, -2.5), (3.2, 0.2, 3.2), (0.8, 0.8, 0.8)),
    ((0, 0.6, -1), (1.2, 1.2, 1.2), (0.2, 0.3, 0.8)),
]
ROOM = BOXES[:4] + BOXES[5:] + [  # a roof, and a fourth wall with a window
    ((0, 3.3, 0), (8.2, 0.6, 8.2), (0.7, 0.7, 0.7)),
    ((0, 0.5, 4), (8, 1, 0.2), (0.7, 0.7, 0.7)),
    ((0, 2.7, 4), (8, 0.6, 0.2), (0.7, 0.7, 0.7)),
    ((-2, 1.7, 4), (4, 1.4, 0.2), (0.7, 0.7, 0.7)),
    ((3, 1.7, 4), (2, 1.4, 0.2), (0.7, 0.7, 0.7)),
]
SUN, LUX = (-0.5, -0.8, -0.4), 3
LAMP, CANDELA = (-1.5, 2, 0.5), 20


def z_up(v):
    return Vector((v[0], -v[2], v[1]))


def write_sky(path):
    """A sky with a warm, bright patch in it, for when none is given."""
    image = bpy.data.images.new("sky", 256, 128, float_buffer=True)
    pixels = []
    for y in range(128):
        for x in range(256):
            patch = 30 * math.exp(-((x - 170) ** 2 + (y - 100) ** 2) / 60)
            pixels += [0.3 + patch, 0.4 + 0.8 * patch, 0.2 + y / 200 + 0.5 * patch, 1]
    image.pixels, image.filepath_raw, image.file_format = pixels, str(path), "HDR"
    image.save()


def ours(kind, sky, boxes=BOXES):
    text = f"version = 1\nexposure = 1\n[[camera]]\nposition = {list(EYE)}\ntarget = {list(TARGET)}\nfov = {FOV}\n"
    for middle, size, color in boxes:
        text += f"[[shape]]\ntype = 'box'\nposition = {list(middle)}\nsize = {list(size)}\n"
        text += f"color = {list(color)}\nspecular = 0\ncast = true\n"
    if kind == "sky":
        return text + f"[sky]\nenvironment = '{sky}'\n"
    text += "[sky]\nzenith = 0\nhorizon = 0\nground = 0\n[[light]]\n"
    if kind == "sun":
        return text + f"type = 'sun'\ndirection = {list(SUN)}\nintensity = {LUX}\n"
    return text + f"type = 'point'\nposition = {list(LAMP)}\nintensity = {CANDELA}\n"


def add(data, position, direction=(0, -1, 0)):
    thing = bpy.data.objects.new(data.name, data)
    thing.location, thing.rotation_euler = z_up(position), z_up(direction).to_track_quat("-Z", "Y").to_euler()
    bpy.context.scene.collection.objects.link(thing)
    return thing


def theirs(kind, sky, path, boxes=BOXES, seed=0):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    for middle, size, color in boxes:
        bpy.ops.mesh.primitive_cube_add(size=1, location=z_up(middle))
        material = bpy.data.materials.new("matte")
        material.use_nodes = True
        nodes = material.node_tree.nodes
        diffuse = nodes.new("ShaderNodeBsdfDiffuse")
        diffuse.inputs["Color"].default_value = (*color, 1)
        material.node_tree.links.new(diffuse.outputs[0], nodes["Material Output"].inputs[0])
        bpy.context.object.scale = (size[0], size[2], size[1])
        bpy.context.object.data.materials.append(material)
    camera = bpy.data.cameras.new("camera")
    camera.sensor_fit, camera.angle_y = "VERTICAL", math.radians(FOV)
    scene.camera = add(camera, EYE, Vector(TARGET) - Vector(EYE))
    if kind == "sun":
        light = bpy.data.lights.new("sun", "SUN")
        light.energy, light.angle = LUX, 0
        add(light, (0, 0, 0), SUN)
    elif kind == "lamp":
        light = bpy.data.lights.new("lamp", "POINT")
        light.energy, light.shadow_soft_size = CANDELA * 4 * math.pi, 0  # watts, over the sphere
        add(light, LAMP)
    else:
        scene.world = bpy.data.worlds.new("sky")
        scene.world.use_nodes = True
        tree = scene.world.node_tree
        texture = tree.nodes.new("ShaderNodeTexEnvironment")
        texture.image = bpy.data.images.load(str(sky))
        tree.links.new(texture.outputs[0], tree.nodes["Background"].inputs[0])
    scene.render.engine, c = "CYCLES", scene.cycles
    c.samples, c.use_adaptive_sampling, c.use_denoising, c.pixel_filter_type = SAMPLES, False, False, "BOX"
    c.seed = seed
    c.max_bounces = c.diffuse_bounces = BOUNCES
    c.sample_clamp_indirect = c.light_sampling_threshold = 0
    scene.render.resolution_x, scene.render.resolution_y = WIDTH, HEIGHT
    scene.render.image_settings.file_format, scene.render.filepath = "OPEN_EXR", str(path)
    bpy.ops.render.render(write_still=True)


def pixels(path):
    """Red, green and blue from the top left, as OpenImageIO reads them."""
    dump = subprocess.check_output(["oiiotool", "--dumpdata", path], text=True)
    return [[float(v) for v in line.split(":")[1].split()[:3]] for line in dump.splitlines() if "Pixel (" in line]


def block_means(values):
    means = {}
    for i, pixel in enumerate(values):
        key = (i % WIDTH // BLOCK, i // WIDTH // BLOCK)
        means[key] = means.get(key, 0) + sum(pixel) / (3 * BLOCK * BLOCK)
    return means


def race(program, folder):
    """Prints the time that Cycles takes over ours, for equal noise. Two seeds give each one's relative variance."""
    scene, path = folder / "room.toml", folder / "room.exr"
    scene.write_text(ours("sun", None, ROOM))
    flags = [f"--size={WIDTH}x{HEIGHT}", f"--bounces={BOUNCES}", f"--samples={SAMPLES // 4}", "-o", path]
    costs = []
    for render in (lambda seed: theirs("sun", None, path, ROOM, seed),
                   lambda seed: subprocess.check_call([program, "render", scene, "--reference", f"--seed={seed}", *flags])):
        seconds, pictures = 0, []
        for seed in 1, 2:
            start = time.monotonic()
            render(seed)
            seconds += (time.monotonic() - start) / 2
            pictures.append([value for pixel in pixels(path) for value in pixel])
        mean = sum(pictures[0]) / len(pictures[0])
        variance = sum(((a - b) / mean) ** 2 for a, b in zip(*pictures)) / (2 * len(pictures[0]))
        print(f"RESULT room: {seconds:.1f} s, a mean of {mean:.5f}, and {math.sqrt(variance):.1%} of noise")
        costs.append(seconds * variance)
    print(f"RESULT room: for equal noise, Cycles takes {costs[0] / costs[1]:.2f} times as long")


def main(program, folder, sky=None):
    folder = pathlib.Path(folder).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    if sky is None:
        write_sky(sky := folder / "sky.hdr")
    sky, failed = pathlib.Path(sky).resolve(), False
    for kind in "sun", "lamp", "sky":
        scene, exr, pfm, cycles = (folder / f"{kind}{end}" for end in (".toml", ".exr", ".pfm", "-cycles.exr"))
        scene.write_text(ours(kind, sky))
        theirs(kind, sky, cycles)
        flags = [scene, f"--size={WIDTH}x{HEIGHT}", f"--bounces={BOUNCES}"]
        subprocess.check_call([program, "render", "--reference", *flags, f"--samples={SAMPLES // 2}", "-o", exr])
        got, want = block_means(pixels(exr)), block_means(pixels(cycles))
        worst = max(abs(got[key] / want[key] - 1) for key in want if want[key] > 0)
        print(f"RESULT {kind}: the worst block is {worst:.2%} off, and the whole picture "
              f"{sum(got.values()) / sum(want.values()) - 1:+.2%}")
        failed |= worst > 0.02

        for path in exr, pfm:
            subprocess.check_call([program, "render", "--reference", *flags, "--samples=4", "-o", path])
        written = array.array("f", pfm.read_bytes()[-12 * WIDTH * HEIGHT:])
        top_left = written[-3 * WIDTH:][:3]
        assert pixels(exr) == pixels(pfm), "oiiotool reads the EXR and the PFM differently"
        assert all(abs(a - b) < 1e-6 for a, b in zip(pixels(pfm)[0], top_left)), "oiiotool reads other values"
        subprocess.check_call([program, "compare", *flags, "--image", cycles, "--max-error=0.05"])
    race(program, folder)
    sys.exit(failed)


main(*sys.argv[sys.argv.index("--") + 1:])
