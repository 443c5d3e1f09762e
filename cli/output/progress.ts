// Progress goes to standard error: a bar on a terminal, and a line now and then in a log.
import { createRequire } from 'node:module';
import type * as CliProgress from 'cli-progress';
import type { Progress } from '../../index/progress.js';
import { formatCount, formatDuration } from './format.js';
import { printable } from './printable.js';

/** A job that ends sooner than this shows nothing. */
const BAR_DELAY_MS = 200;
const LINE_INTERVAL_MS = 5000;

let stage: { name: string; since: number; doneAtStart: number } | undefined;
let quietUntil: number | undefined;
let bar: CliProgress.SingleBar | undefined;

function describe({ stage: name, done, total }: Progress, now: number): string {
  const counts = `${printable(name)} ${formatCount(done)}${total ? ` of ${formatCount(total)}` : ''}`;
  const elapsed = now - stage!.since;
  const gained = done - stage!.doneAtStart;
  if (!total || done >= total || gained <= 0 || elapsed < 1000) return counts;
  const seconds = Math.ceil(((total - done) * elapsed) / gained / 1000);
  return `${counts}, about ${formatDuration(1000 * seconds)} left`;
}

function draw(share: number, text: string): void {
  if (bar) return bar.update(share, { text });
  const { SingleBar } = createRequire(import.meta.url)('cli-progress') as typeof CliProgress;
  // `linewrap` leaves the terminal's modes alone, so a killed process has nothing to restore.
  bar = new SingleBar({ format: '[{bar}] {text}', barsize: 20, clearOnComplete: true, linewrap: true });
  bar.start(1, share, { text });
}

export function showProgress(progress: Progress): void {
  const now = performance.now();
  const onTerminal = process.stderr.isTTY && process.env.TERM !== 'dumb';
  if (stage?.name !== progress.stage)
    stage = { name: progress.stage, since: now, doneAtStart: progress.done };
  quietUntil ??= now + (onTerminal ? BAR_DELAY_MS : LINE_INTERVAL_MS);
  if (now < quietUntil) return;

  if (onTerminal) return draw(progress.total ? progress.done / progress.total : 0, describe(progress, now));
  process.stderr.write(`${describe(progress, now)}\n`);
  quietUntil = now + LINE_INTERVAL_MS;
}

/** Takes the bar off the screen. It comes back if the job goes on. */
export function endProgress(): void {
  bar?.stop();
  bar = quietUntil = undefined;
}
