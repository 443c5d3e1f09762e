// What the worker processes of every lane run.
import { getPriority, setPriority } from 'node:os';
import { ShapeIndex } from '../../index/index.js';
import '../../index/ingest/jobs/attach.js';
import { isRefusal, type RefusalCode } from '../errors.js';
import * as tasks from './tasks.js';

export type TaskName = keyof typeof tasks;
export type Input<Name extends TaskName> = Parameters<(typeof tasks)[Name]>[0];
export type Output<Name extends TaskName> = Awaited<ReturnType<(typeof tasks)[Name]>>;

export interface Job {
  indexPath: string;
  niceness: number;
  task: TaskName;
  input: unknown;
}

export type Outcome = { output: unknown } | { refusal: { code: RefusalCode; message: string } };

const LOWEST_PRIORITY = 19;

let index: ShapeIndex | undefined;

export default async function runJob({ indexPath, niceness, task, input }: Job): Promise<Outcome> {
  try {
    if (!index) {
      index = await ShapeIndex.open(indexPath, { readOnly: true });
      setPriority(Math.min(LOWEST_PRIORITY, getPriority() + niceness));
    }
    return { output: await tasks[task](input as never, index) };
  } catch (error) {
    if (isRefusal(error)) return { refusal: { code: error.code, message: error.message } };
    throw error;
  }
}
