#!/usr/bin/env python3
"""Times `serial` and `parallel` back to back on Mesa's no-op driver, and sorts the pairs by the kind of cores.

usage: threads.py SHADOWDEMO CORES SCENE [PAIRS]

CORES is peers/cores.c, built. It runs before and after each pair, and a pair counts only if the host gave the same
kind of cores both times: near ones, far ones (a cache line takes over 150 ns to cross), or two threads of one core.
"""
import json, os, statistics, subprocess, sys

if len(sys.argv) < 4:
    sys.exit(__doc__)
program, cores, scene = sys.argv[1:4]
environment = dict(os.environ, GALLIUM_NOOP="1", GALLIUM_THREAD="0")


def run(*command):
    return json.loads(subprocess.run(command, env=environment, check=True, capture_output=True).stdout)


def kind():
    host = run(cores)
    return "one core" if host["shared_core"] > 1.25 else "far" if host["hop_ns"] > 150 else "near"


gains, before = {}, kind()
for _ in range(int(sys.argv[4]) if len(sys.argv) > 4 else 20):
    serial, parallel = (run(program, "bench", scene, "--json", "--ambient", "flat", "--cull", mode)["median_ms"]
                        for mode in ("serial", "parallel"))
    after = kind()
    gains.setdefault(after if after == before else "changed", []).append(serial / parallel)
    before = after
print(json.dumps({name: {"pairs": len(found), "median": round(statistics.median(found), 2), "least": round(min(found), 2)}
                  for name, found in gains.items()}))
