// One thread's share of an evaluation. It holds one row of distances at a time, never the whole matrix.
import { Comparer } from '../../engine/distance/comparer.js';
import { addTallies, judgeQuery, queriesOf, type Tally } from '../../engine/evaluation/quality.js';
import { layoutOf } from '../../engine/layout.js';
import { FRAGMENTS, type Matching, type Profile } from '../../engine/profile.js';
import { LONGEST_LOOKUP, POOL, rerank, type Neighbour } from '../../engine/rerank/rerank.js';
import type { Signature } from '../../engine/signature.js';
import { Nearest } from '../search/nearest.js';
import { SWEEP_GRID } from './sweep.js';

/** What every thread is given. The large arrays are shared. */
export interface Plan {
  profile: Profile;
  matching: Matching;
  ids: string[];
  labels: Int32Array;
  /** All the signatures, one after another. */
  words: Uint16Array;
  /** If results are re-ranked: room for each shape's `LONGEST_LOOKUP` nearest, as slot and distance. */
  neighbours?: Float64Array;
  sweep: boolean;
  keepRows: boolean;
}

/** The shapes from `start` up to `end`. */
export interface Batch {
  start: number;
  end: number;
}

export interface Judged {
  /** For each query of the batch: its class, how good the distance was, and how good the final ranking. */
  queries: { label: number; plain: Tally; final: Tally }[];
  /** One for each setting of the sweep. */
  cells: Tally[];
  /** The batch's rows of the matrix, if they are wanted. */
  rows?: Float32Array;
}

export class Ranker {
  private readonly plan: Plan;
  private readonly comparer: Comparer;
  private readonly signatures: Signature[];
  private readonly queries: Set<number>;
  private readonly scores: Float64Array;
  /** For the sweep: the query's global term to each shape, and its local terms for each value of `parts`. */
  private readonly globals: Float64Array;
  private readonly locals: Float64Array[];

  constructor(plan: Plan) {
    const { recipe, words } = layoutOf(plan.profile);
    const row = (): Float64Array => new Float64Array(plan.ids.length);
    this.plan = plan;
    this.comparer = new Comparer(plan.profile);
    this.signatures = plan.ids.map((_, i) => ({
      recipe,
      words: plan.words.subarray(i * words, (i + 1) * words),
    }));
    this.queries = new Set(queriesOf(plan.labels));
    this.scores = row();
    this.globals = row();
    this.locals = Array.from({ length: FRAGMENTS + 1 }, row);
  }

  /** Fills the batch's part of `plan.neighbours`. */
  findNeighbours({ start, end }: Batch): void {
    const { comparer, signatures, plan } = this;
    for (let shape = start; shape < end; shape++) {
      const nearest = new Nearest(LONGEST_LOOKUP, Infinity, (slot) => plan.ids[slot]);
      comparer.setQuery(signatures[shape]);
      signatures.forEach((other, slot) => {
        if (slot !== shape)
          nearest.offer(slot, comparer.setOther(other).distance(plan.matching, nearest.limit));
      });
      const pairs = nearest.neighbours.flatMap(({ slot, distance }) => [slot, distance]);
      plan.neighbours!.set(pairs, 2 * LONGEST_LOOKUP * shape);
    }
  }

  judge({ start, end }: Batch): Judged {
    const { plan, scores } = this;
    const judged: Judged = { queries: [], cells: [] };
    if (plan.keepRows) judged.rows = new Float32Array((end - start) * scores.length);
    for (let shape = start; shape < end; shape++) {
      const isQuery = this.queries.has(shape);
      if (!isQuery && !plan.keepRows) continue;
      this.comparer.setQuery(this.signatures[shape]);
      if (plan.sweep && isQuery) this.sweep(shape, judged.cells);
      else this.measure();
      const plain = isQuery && judgeQuery(scores, plan.labels, shape);
      if (plan.neighbours) this.rerank(shape, plan.neighbours);
      if (plain) {
        const final = plan.neighbours ? judgeQuery(scores, plan.labels, shape) : plain;
        judged.queries.push({ label: plan.labels[shape], plain, final });
      }
      judged.rows?.set(scores, (shape - start) * scores.length);
    }
    return judged;
  }

  private measure(): void {
    const { comparer, scores, plan } = this;
    this.signatures.forEach((other, i) => (scores[i] = comparer.setOther(other).distance(plan.matching)));
  }

  /** As `measure`, and adds the query to every cell, from the same one solve for each shape. */
  private sweep(query: number, cells: Tally[]): void {
    const { comparer, globals, locals, plan } = this;
    this.signatures.forEach((other, i) => {
      const { global, local } = comparer.setOther(other).terms();
      globals[i] = global;
      for (let parts = 0; parts <= FRAGMENTS; parts++) locals[parts][i] = local[parts];
    });
    SWEEP_GRID.forEach((matching, i) => {
      cells[i] = addTallies(cells[i], judgeQuery(this.combine(matching), plan.labels, query));
    });
    this.combine(plan.matching);
  }

  private combine({ parts, localWeight }: Matching): Float64Array {
    const { scores, globals } = this;
    const local = this.locals[parts];
    for (let i = 0; i < scores.length; i++) scores[i] = globals[i] + localWeight * local[i];
    return scores;
  }

  /** Turns the row of distances into ranking scores. Outside the pool, they are the same. */
  private rerank(self: number, neighbours: Float64Array): void {
    const { scores } = this;
    const { ids } = this.plan;
    const nearest = (count: number): Neighbour[] => {
      const kept = new Nearest(count, Infinity, (slot) => ids[slot]);
      for (let slot = 0; slot < scores.length; slot++) if (slot !== self) kept.offer(slot, scores[slot]);
      return kept.neighbours;
    };
    const neighboursOf = (slot: number, count: number): Neighbour[] => {
      const list: Neighbour[] = [];
      for (let at = 2 * LONGEST_LOOKUP * slot; list.length < Math.min(count, scores.length - 1); at += 2) {
        list.push({ slot: neighbours[at], distance: neighbours[at + 1] });
      }
      return list;
    };
    for (const { slot, score } of rerank({ nearest, neighboursOf, self }, POOL)) scores[slot] = score;
  }
}
