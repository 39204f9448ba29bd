#!/usr/bin/env python3
"""Draw scaling.svg and timeline.svg from the results that run.sh left in a folder."""
import json
import math
import sys
from pathlib import Path

COLOURS = {"advance": "#5b9cf5", "see": "#4fd6d0", "plan": "#e0b030", "cull": "#3cb858", "pose": "#b98af2", "draw": "#f0524a"}


def text(x, y, words, anchor="start", colour="#222"):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def save(path, height, parts):
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="720" height="{height}" font-family="sans-serif" '
                    f'font-size="13">\n<rect width="720" height="{height}" fill="white"/>\n' + "\n".join(parts) + "\n</svg>\n")


def scaling(folder):
    rows = (line.split("\t") for line in (folder / "frames.txt").read_text().splitlines() if "\t{" in line)
    runs = {label: json.loads(report)["median_ms"] for label, report in rows}
    sizes = {"small": "2,000 objects, 8 lights", "medium": "20,000, 32", "large": "200,000, 32"}

    def y(ms):
        return 230 - 65 * math.log10(ms)

    parts = [text(20, 20, "CPU time of a frame, no-op driver")]
    for ms in 0.1, 1, 10, 100:
        parts += [f'<path d="M80 {y(ms):.0f}H570" stroke="#ddd"/>', text(72, y(ms) + 4, f"{ms} ms", "end")]
    parts += [text(110 + 220 * i, 320, label, "middle") for i, label in enumerate(sizes.values())]
    for name, colour in ("godot", "#777"), ("serial", COLOURS["advance"]), ("parallel", COLOURS["cull"]):
        points = [(110 + 220 * i, y(runs[f"{size} {name}"])) for i, size in enumerate(sizes)]
        label = "Godot 3.2.3" if name == "godot" else f"shadowpass {name}"
        nudge = {"serial": -2, "parallel": 10}.get(name, 4)  # the two lines may nearly meet
        line = " ".join(f"{px},{py:.0f}" for px, py in points)
        parts += [f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2.5"/>',
                  text(578, points[-1][1] + nudge, label, colour=colour)]
    save(folder / "scaling.svg", 335, parts)


def timeline(folder):
    events = json.loads((folder / "trace.json").read_text())["traceEvents"]
    frames = sorted((e for e in events if e.get("cat") == "frame"), key=lambda e: e["dur"])
    frame, rows = frames[len(frames) // 2], [e for e in events if e["ph"] == "M"]
    scale = 610 / frame["dur"]
    parts = [text(90 + 80 * i, 20, name, colour=colour) for i, (name, colour) in enumerate(COLOURS.items())]
    parts += [text(700, 20, f"{frame['dur'] / 1000:.2f} ms", "end")] + [text(10, 20 + 28 * e["tid"], e["args"]["name"]) for e in rows]
    for e in events:
        if e.get("cat") in COLOURS and 0 <= e["ts"] - frame["ts"] < frame["dur"]:
            parts.append(f'<rect x="{90 + (e["ts"] - frame["ts"]) * scale:.1f}" y="{4 + 28 * e["tid"]}" '
                         f'width="{e["dur"] * scale:.1f}" height="22" fill="{COLOURS[e["cat"]]}"/>')
    save(folder / "timeline.svg", 40 + 28 * len(rows), parts)


scaling(Path(sys.argv[1]))
timeline(Path(sys.argv[1]))
