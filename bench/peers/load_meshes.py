"""Prints the seconds that trimesh takes just to load the files named on standard input, and how many it loaded."""
import sys
import time

import trimesh

paths = sys.stdin.read().split("\0")
started = time.perf_counter()
# Without processing, trimesh merges no vertices: this is its quickest way to load.
loaded = sum(len(trimesh.load_mesh(path, process=False).faces) > 0 for path in paths)
print(time.perf_counter() - started, loaded)
