import { sep } from 'node:path';
import { OctomatchError } from '../../engine/errors.js';
import { quote } from '../../engine/formats/reader.js';

type Form = (text: string) => string;

const SHOWN_CANDIDATES = 5;

/** macOS stores an accent apart from its letter, and keyboards type the two as one. */
const plain: Form = (text) => text.normalize().replaceAll(sep, '/');

/** The form in which ids and typed text are compared when letter case does not count. */
export const folded: Form = (text) => plain(text).toLowerCase();

const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** Finds ids by their file's name, with any number of whole folders before it. */
export class Endings {
  private readonly ids: readonly string[];
  private readonly formOfId: Form;
  private readonly formOfEnding: Form;
  /** By how many parts an ending has. Collections repeat names such as `model.obj`, so one map would not do. */
  private readonly maps: Map<string, string[]>[] = [];

  constructor(ids: readonly string[], formOfId: Form = plain, formOfEnding: Form = formOfId) {
    this.ids = ids;
    this.formOfId = formOfId;
    this.formOfEnding = formOfEnding;
  }

  of(typed: string): string[] {
    const ending = this.formOfEnding(typed);
    const parts = ending.split('/').length;
    // Most text that is no ending fails on its name alone, with no need of a map for its length.
    if (parts > 1 && !this.mapOf(1).has(nameOf(ending))) return [];
    return this.mapOf(parts).get(ending) ?? [];
  }

  private mapOf(parts: number): Map<string, string[]> {
    if (this.maps[parts]) return this.maps[parts];
    const map = new Map<string, string[]>();
    for (const id of this.ids) {
      const path = this.formOfId(id);
      const ending = parts === 1 ? nameOf(path) : path.split('/').slice(-parts).join('/');
      if (!map.get(ending)?.push(id)) map.set(ending, [id]);
    }
    return (this.maps[parts] = map);
  }
}

export function ambiguous(typed: string, candidates: string[]): OctomatchError {
  const shown = candidates.slice(0, SHOWN_CANDIDATES).map((id) => quote(id, 300));
  if (candidates.length > shown.length) shown.push('...');
  const message = `${quote(typed, 300)} fits ${candidates.length} shapes; expected one of ${shown.join(', ')}`;
  return new OctomatchError('INVALID_ARGUMENT', message);
}
