import { dbd } from './dbd.js';
import { sa, sc, sr, st, sv } from './density.js';
import { rsh } from './rsh.js';
import { sil } from './sil.js';

/** Every descriptor, by the name that profiles give it. */
export const DESCRIPTORS = { dbd, sil, rsh, sr, st, sc, sa, sv };

export type DescriptorName = keyof typeof DESCRIPTORS;
