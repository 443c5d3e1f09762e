export const STAGES = ['key', 'filter', 'rank', 'refine', 'scan'] as const;
export type Stage = (typeof STAGES)[number];

/** Where one search's time and reads went. */
export class Trace {
  readonly ms: Record<Stage, number> = { key: 0, filter: 0, rank: 0, refine: 0, scan: 0 };
  usedGraph: boolean = false;
  /** How many shapes the walk found, and how many were measured exactly. */
  candidates: number = 0;
  refined: number = 0;
  private since: number = 0;

  start(): void {
    const { ms } = this;
    ms.key = ms.filter = ms.rank = ms.refine = 0;
    this.usedGraph = false;
    this.candidates = 0;
    this.since = performance.now();
  }

  /** Gives the time since the last lap to a stage. */
  lap(stage: Stage): void {
    const now = performance.now();
    this.ms[stage] = now - this.since;
    this.since = now;
  }

  finish(refined: number): void {
    this.lap('scan');
    this.refined = refined;
  }
}
