"""Times FAISS + Numba and the Numba full scan on a folder that bench/peers.ts wrote. Prints JSON."""

import json
import sys
import time
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parent))

import faiss
import numpy as np
from flexible import full_scan, refine

K = 10
SCANNED_QUERIES = 20
KEY_SIZES = (64, 128)
GRAPH_DEGREES = (16, 32)
CANDIDATES = (20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 100, 130, 160, 200, 300)
REFINED = (14, 16, 18, 20, 22, 25, 28, 32, 40, 50)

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


def sweep(size, degree):
    """Every pair of counts, with all queries in one batch."""
    index = faiss.IndexHNSWFlat(size, degree)
    index.hnsw.efConstruction = 200
    faiss.omp_set_num_threads(task["buildThreads"])
    index.add(np.ascontiguousarray(keys[:, :size]))
    faiss.omp_set_num_threads(1)
    short = np.ascontiguousarray(query_keys[:, :size])
    for count in CANDIDATES:
        index.hnsw.efSearch = count
        candidates, filter_ms = timed(lambda: index.search(short, count)[1], 3)
        most = recall(refine(data, queries, candidates, min(count, REFINED[-1]), *settings))
        for refined in (r for r in REFINED if r <= count):
            # Only settings near the target are worth timing closely.
            found, refine_ms = timed(lambda: refine(data, queries, candidates, refined, *settings), 3 if most >= 0.99 else 1)
            yield dict(
                keySize=size, degree=degree, candidates=count, refined=refined, recall=recall(found), ms=filter_ms + refine_ms
            )
            if recall(found) > min(most - 0.001, 0.995):
                break
        if most >= 0.996:
            break


scan = lambda count: full_scan(data, (queries[0][:count], queries[1][:count]), *settings)
scan(1)
scanned, scan_ms = timed(lambda: scan(SCANNED_QUERIES), 1)
points = [point for size in KEY_SIZES for degree in GRAPH_DEGREES for point in sweep(size, degree)]
build = f"FAISS {faiss.__version__} ({faiss.get_compile_options().strip()})"
print(json.dumps(dict(build=build, points=points, scan=dict(recall=recall(scanned), ms=scan_ms))))
