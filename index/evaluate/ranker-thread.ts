// The entry of a ranking thread: the pool calls these by name.
import { Tinypool } from 'tinypool';
import { Ranker, type Batch, type Judged, type Plan } from './ranker.js';

const ranker = new Ranker(Tinypool.workerData as Plan);

export const findNeighbours = (batch: Batch): void => ranker.findNeighbours(batch);
export const judge = (batch: Batch): Judged => ranker.judge(batch);
