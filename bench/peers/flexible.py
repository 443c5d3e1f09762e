"""The flexible distance in Numba, on float32 signatures as `octomatch export` writes them."""

import numba
import numpy as np

native = numba.njit(fastmath={"reassoc", "nsz", "contract", "arcp"}, boundscheck=False, error_model="numpy")


@native
def l1(a, b):
    total = np.float32(0)
    for i in range(a.shape[0]):
        total += abs(a[i] - b[i])
    return total


@native
def l1_to_four(a, rows, first, out):
    """Four L1s in one pass, so that `a` is loaded once."""
    b0, b1, b2, b3 = rows[first], rows[first + 1], rows[first + 2], rows[first + 3]
    s0 = s1 = s2 = s3 = np.float32(0)
    for i in range(a.shape[0]):
        value = a[i]
        s0 += abs(value - b0[i])
        s1 += abs(value - b1[i])
        s2 += abs(value - b2[i])
        s3 += abs(value - b3[i])
    out[first], out[first + 1], out[first + 2], out[first + 3] = s0, s1, s2, s3


@native
def in_all_poses(query, shuffles, posed):
    """The any-pose values, which end the global block, in each of the 48 poses."""
    plain = query.shape[0] - posed.shape[1]
    for pose in range(48):
        for ring in range(0, posed.shape[1], 128):
            for direction in range(128):
                posed[pose, ring + direction] = query[plain + ring + shuffles[pose, direction]]


@native
def global_term(query, posed, other, by_pose, limit):
    """The global term, or a lower bound that reaches `limit`."""
    plain = query.shape[0] - posed.shape[1]
    total = l1(query[:plain], other[:plain])
    if posed.shape[1] == 0 or total >= limit:
        return total
    for first in range(0, 48, 4):
        l1_to_four(other[plain:], posed, first, by_pose)
    return total + by_pose.min()


@native
def mean_of_least(values, parts):
    for i in range(1, 8):
        value, j = values[i], i
        while j > 0 and values[j - 1] > value:
            values[j] = values[j - 1]
            j -= 1
        values[j] = value
    return values[:parts].sum() / parts


@native
def hungarian(costs, floats, ints):
    """Shortest augmenting paths after a column reduction. Leaves each row's column in ints[0]."""
    price, reach = floats[0], floats[1]
    column_of, row_of, came_from = ints[0], ints[1], ints[2]
    ints[:2] = -1
    for column in range(8):
        best = 0
        for row in range(1, 8):
            if costs[row, column] < costs[best, column]:
                best = row
        price[column] = costs[best, column]
        if column_of[best] < 0:
            column_of[best], row_of[column] = column, best
    for start in range(8):
        if column_of[start] >= 0:
            continue
        reach[:] = np.inf
        closed, row, nearest, offset, least = 0, start, 0, np.float32(0), np.float32(0)
        while row >= 0:
            least = np.float32(np.inf)
            for column in range(8):
                if closed >> column & 1:
                    continue
                through = offset + costs[row, column] - price[column]
                if through < reach[column]:
                    reach[column], came_from[column] = through, row
                if reach[column] < least:
                    least, nearest = reach[column], column
            closed |= 1 << nearest
            row = row_of[nearest]
            if row >= 0:
                offset = least - costs[row, nearest] + price[nearest]
        for column in range(8):
            if closed >> column & 1:
                price[column] += reach[column] - least
        while nearest >= 0:
            row = came_from[nearest]
            row_of[nearest] = row
            column_of[row], nearest = nearest, column_of[row]


@native
def local_term(a, b, parts, limit, costs, floats, ints):
    """The local term, or a lower bound from the row minima if that exceeds `limit`."""
    for row in range(8):
        l1_to_four(b[row], a, 0, costs[row])
        l1_to_four(b[row], a, 4, costs[row])
    values = floats[2]
    for row in range(8):
        least = costs[row, 0]
        for column in range(1, 8):
            least = min(least, costs[row, column])
        values[row] = least
    bound = mean_of_least(values, parts)
    if bound > limit:
        return bound
    hungarian(costs, floats, ints)
    for row in range(8):
        values[row] = costs[row, ints[0, row]]
    return mean_of_least(values, parts)


@native
def keep(distances, rows, distance, row):
    """Inserts into the sorted k nearest."""
    at = distances.shape[0] - 1
    if distance >= distances[at]:
        return
    while at > 0 and distances[at - 1] > distance:
        distances[at], rows[at] = distances[at - 1], rows[at - 1]
        at -= 1
    distances[at], rows[at] = distance, row


@native
def refine(data, queries, candidates, refined, k, matching, shuffles, posed):
    """Ranks each query's candidates by the global term, and refines the best `refined` of them."""
    (globals_, fragments), (parts, weight) = data, matching
    results = np.full((candidates.shape[0], k), -1, np.int64)
    costs, floats, ints = np.empty((8, 8), np.float32), np.empty((3, 8), np.float32), np.empty((3, 8), np.int64)
    by_pose, distances = np.empty(48, np.float32), np.empty(k, np.float32)
    terms, rows = np.empty(refined, np.float32), np.empty(refined, np.int64)
    for q in range(candidates.shape[0]):
        in_all_poses(queries[0][q], shuffles, posed)
        terms[:] = np.inf
        for row in candidates[q]:
            if row >= 0:
                keep(terms, rows, global_term(queries[0][q], posed, globals_[row], by_pose, terms[-1]), row)
        distances[:] = np.inf
        for i in range(refined):
            if terms[i] >= distances[k - 1]:
                break
            limit = (distances[k - 1] - terms[i]) / weight
            local = local_term(queries[1][q], fragments[rows[i]], parts, limit, costs, floats, ints)
            keep(distances, results[q], terms[i] + weight * local, rows[i])
    return results


@native
def scan(data, queries, bounded, k, matching, shuffles, posed):
    """Measures every shape. If `bounded`, it leaves out the fragments of those that the global term rules out."""
    (globals_, fragments), (parts, weight) = data, matching
    results = np.full((queries[0].shape[0], k), -1, np.int64)
    costs, floats, ints = np.empty((8, 8), np.float32), np.empty((3, 8), np.float32), np.empty((3, 8), np.int64)
    by_pose, distances = np.empty(48, np.float32), np.empty(k, np.float32)
    for q in range(results.shape[0]):
        in_all_poses(queries[0][q], shuffles, posed)
        distances[:] = np.inf
        for row in range(globals_.shape[0]):
            term = global_term(queries[0][q], posed, globals_[row], by_pose, distances[-1])
            if bounded and term >= distances[k - 1]:
                continue
            limit = (distances[k - 1] - term) / weight
            local = local_term(queries[1][q], fragments[row], parts, limit, costs, floats, ints)
            keep(distances, results[q], term + weight * local, row)
    return results
