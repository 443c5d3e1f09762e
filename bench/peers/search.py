"""Times FAISS + Numba and the Numba scans on a folder that bench/peers.ts wrote.

It prints a line of JSON with the sweep, and then, for each line of input, one with new timings of its finalists.
"""

import json
import sys
import time
from bisect import bisect_left
from functools import partial
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import faiss
import numpy as np
from flexible import refine, scan

K = 10
TARGET = 0.99
FINALISTS = 4
# The size of the key, M, and whether FAISS stores the keys in 8 bits.
GRAPHS = ((64, 16, False), (128, 16, False), (128, 32, False), (128, 16, True))
CANDIDATES = (25, 30, 35, 40, 45, 50, 55, 60, 70, 80, 100, 130, 160, 200, 250, 320, 400)
REFINED = (12, 14, 16, 18, 20, 23, 26, 30, 35, 40, 50, 70, 100)

folder = Path(sys.argv[1])
load = lambda name: np.load(folder / f"{name}.npy")
task = json.loads((folder / "task.json").read_text())
data = load("global"), load("fragments")
queries = load("query-global"), load("query-fragments")
keys, query_keys = load("keys"), load("query-keys")
truth = np.array(task["truth"])
settings = (
    K,
    (task["parts"], np.float32(task["localWeight"])),
    np.array(task["shuffles"], np.uint8),
    np.empty((48, task["anyPoseValues"]), np.float32),
)


def recall(found):
    return float((found[:, :, None] == truth[: len(found), None, :]).any(1).mean())


def timed(run, passes):
    """The result, and the median of the milliseconds a query."""
    times = []
    for _ in range(passes):
        start = time.perf_counter()
        found = run()
        times.append(1000 * (time.perf_counter() - start) / len(found))
    return found, float(np.median(times))


def build_graph(size, degree, quantised):
    base = np.ascontiguousarray(keys[:, :size])
    if quantised:
        index = faiss.IndexHNSWSQ(size, faiss.ScalarQuantizer.QT_8bit, degree)
        index.train(base)
    else:
        index = faiss.IndexHNSWFlat(size, degree)
    index.hnsw.efConstruction = 100
    faiss.omp_set_num_threads(task["buildThreads"])
    index.add(base)
    faiss.omp_set_num_threads(1)
    return index


def search(index, short, count, refined):
    index.hnsw.efSearch = count
    return refine(data, queries, index.search(short, count)[1], refined, *settings)


def sweep(size, degree, quantised, points):
    """Adds, for each count of candidates, the fewest refined that reach the target or all but that count's best."""
    index = build_graph(size, degree, quantised)
    short = np.ascontiguousarray(query_keys[:, :size])
    for count in CANDIDATES:
        index.hnsw.efSearch = count
        candidates = index.search(short, count)[1]
        most = recall(candidates)
        if most < 0.96:
            continue
        wanted = TARGET if most >= TARGET else most - 0.002
        counts = [refined for refined in REFINED if refined < count] + [count]
        run = lambda refined: refine(data, queries, candidates, refined, *settings)
        refined = counts[min(bisect_left(counts, wanted, key=lambda refined: recall(run(refined))), len(counts) - 1)]
        whole = partial(search, index, short, count, refined)
        found, ms = timed(whole, 3 if most >= TARGET else 1)
        name = f"key {size}{' in 8 bits' if quantised else ''}, M {degree}, {count} candidates, {refined} refined"
        searches[name] = whole
        points.append(dict(name=name, recall=recall(found), ms=ms))
        # More candidates only cost more.
        if ms > 1.3 * min((point["ms"] for point in points if point["recall"] >= TARGET), default=np.inf):
            return


def time_scan(bounded):
    run = lambda count: scan(data, (queries[0][:count], queries[1][:count]), bounded, *settings)
    run(1)
    found, ms = timed(lambda: run(task["scanned"]), 1)
    return dict(recall=recall(found), ms=ms)


points, searches = [], {}
for graph in GRAPHS:
    sweep(*graph, points)
build = f"FAISS {faiss.__version__} ({faiss.get_compile_options().strip()})"
print(json.dumps(dict(build=build, points=points, fullScan=time_scan(False), boundedScan=time_scan(True))), flush=True)
finalists = sorted((point for point in points if point["recall"] >= TARGET), key=lambda point: point["ms"])[:FINALISTS]
for _ in sys.stdin:
    print(json.dumps([{**point, "ms": timed(searches[point["name"]], 1)[1]} for point in finalists]), flush=True)
