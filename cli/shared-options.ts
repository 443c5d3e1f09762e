// Flags that several commands take, each ready to spread into a command's `options`.
import { UNITS, type Unit } from '../engine/formats/units.js';
import { FRAGMENTS, MAX_LOCAL_WEIGHT } from '../engine/profile.js';
import { DEFAULT_RECALL } from '../index/search/request.js';
import { choice, flag, integer, number, text, withDefault } from './option.js';

export const K = { k: withDefault(integer('How many neighbours to find', { min: 1 }), 10) };

export const MATCHING = {
  parts: integer('How many of the 8 matched fragment pairs count; 0 pairs them in fixed order', {
    min: 0,
    max: FRAGMENTS,
  }),
  'local-weight': number('The weight of the fragments against the whole shape; 0 ignores them', {
    min: 0,
    max: MAX_LOCAL_WEIGHT,
  }),
};

export const PROFILE = {
  profile: text(
    'The descriptors: fused (the default), dsr, dbd, sil, rsh, sr, st, sc, density or a .json file',
  ),
};

export const UNIT = { units: choice('The unit of files that state none', Object.keys(UNITS) as Unit[]) };

export const WORKERS = {
  workers: integer('How many workers run at once', { min: 1, max: 1024, defaultDescription: 'one a core' }),
};

export const RECALL = {
  recall: number('The share of the true neighbours to find, from 0.5 to 1', {
    min: 0.5,
    max: 1,
    defaultDescription: String(DEFAULT_RECALL),
  }),
};

export const CSV = { csv: flag('Print CSV for spreadsheets', { conflicts: 'json' }) };
