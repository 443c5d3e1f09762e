// Which model is in which class. Models are known here by their ids alone: paths, or the ids of an export.
import { OctomatchError } from '../../engine/errors.js';
import {
  MISCELLANEOUS,
  normalId,
  parseClassFile,
  type ListedClass,
} from '../../engine/evaluation/class-file.js';
import { queriesOf, UNCLASSIFIED } from '../../engine/evaluation/quality.js';
import { isModelName, readModelFile } from '../../engine/formats/index.js';
import { quote } from '../../engine/formats/reader.js';
import { naming } from '../exchange/open-signatures.js';

export interface ClassOptions {
  /** A class file of the Princeton Shape Benchmark. Without one, each top folder is a class. */
  classes?: string;
  /** Groups of class names, each to be counted as one class. */
  merge?: string[][];
}

/** Every model is ranked against every other, so time grows with the square of their number. */
export const MAX_EVALUATED = 30_000;

export interface Member {
  id: string;
  /** The place of its class in `names`, or `UNCLASSIFIED`. */
  label: number;
}

export interface Classes {
  names: string[];
  /** In the order of the class file, or else of the ids. */
  members: Member[];
  /** What the class file lists and the collection lacks, or what lies in no class folder. */
  skipped: { path: string; reason: string }[];
}

const partsOf = (id: string): string[] => id.split(/[/\\]/);

/** What m12.off, M012.obj and the id 12 have in common. */
function keyOf(name: string): string {
  const stem = isModelName(name) ? name.replace(/\.[^.]*$/, '') : name;
  return normalId(
    stem
      .normalize()
      .toLowerCase()
      .replace(/^m(?=\d+$)/, ''),
  );
}

/** Finds each listed model among `ids`, in whatever folder. */
function classesFromList(listed: ListedClass[], ids: string[]): Classes {
  const byKey = new Map<string, string[]>();
  for (const id of ids) {
    const key = keyOf(partsOf(id).at(-1)!);
    if (!byKey.get(key)?.push(id)) byKey.set(key, [id]);
  }
  const classes: Classes = { names: listed.map(({ name }) => name), members: [], skipped: [] };
  const taken = new Set<string>();
  listed.forEach(({ name, ids: models }, place) => {
    for (const model of models) {
      const file = /^\d+$/.test(model) ? `m${model}.off` : model;
      const alike = byKey.get(keyOf(model)) ?? [];
      const named = alike.filter((id) => partsOf(id).at(-1) === file);
      const [id, other] = named.length > 0 ? named : alike;
      if (other !== undefined || taken.has(id)) {
        const clash = other === undefined ? `${id} is listed twice` : `both ${id} and ${other} match it`;
        throw new OctomatchError(
          'INVALID_FILE',
          `it lists model ${quote(model)}, and ${clash}; expected one file for each model`,
        );
      }
      if (id === undefined) {
        classes.skipped.push({ path: file, reason: `listed in class ${quote(name)}, but not found` });
        continue;
      }
      taken.add(id);
      classes.members.push({ id, label: name === MISCELLANEOUS ? UNCLASSIFIED : place });
    }
  });
  return classes;
}

/** How many folders every id begins with. */
export function sharedDepth(ids: string[]): number {
  const first = partsOf(ids[0] ?? '');
  return ids.reduce((depth, id) => {
    const folders = partsOf(id).slice(0, -1);
    let same = 0;
    while (same < depth && folders[same] === first[same]) same++;
    return same;
  }, first.length - 1);
}

/** Each folder at `depth` is a class, and holds every model below it. */
function classesFromFolders(ids: string[], depth: number): Classes {
  const labels = new Map<string, number>();
  const members: Member[] = [];
  const skipped: Classes['skipped'] = [];
  for (const id of ids.toSorted()) {
    const name = partsOf(id).slice(0, -1)[depth];
    if (name === undefined) {
      skipped.push({ path: id, reason: 'it is in no class folder' });
      continue;
    }
    if (!labels.has(name)) labels.set(name, labels.size);
    members.push({ id, label: labels.get(name)! });
  }
  return { names: [...labels.keys()], members, skipped };
}

/** Makes each group of classes one class. The members keep their order. */
function mergeClasses(classes: Classes, groups: string[][]): Classes {
  let mergedInto = classes.names.map((_, label) => label);
  for (const group of groups) {
    const labels = group.flatMap((wanted) => {
      const found = mergedInto.filter((_, label) => classes.names[label].normalize() === wanted.normalize());
      if (found.length > 0) return found;
      const known = classes.names.slice(0, 5).map((name) => quote(name));
      throw new OctomatchError(
        'INVALID_ARGUMENT',
        `no class to merge is named ${quote(wanted)}; expected a name such as ${known.join(', ')}`,
      );
    });
    mergedInto = mergedInto.map((label) => (labels.includes(label) ? labels[0] : label));
  }
  const parts = classes.names.map((): string[] => []);
  classes.names.forEach((name, label) => parts[mergedInto[label]].push(name));
  return {
    names: parts.map((names) => names.join(' + ')),
    members: classes.members.map(({ id, label }) => ({ id, label: mergedInto[label] ?? UNCLASSIFIED })),
    skipped: classes.skipped,
  };
}

function checkClasses({ members, skipped }: Classes, hint: string): void {
  if (members.length > MAX_EVALUATED) {
    throw new OctomatchError(
      'LIMIT_EXCEEDED',
      `there are ${members.length} models to evaluate; the limit is ${MAX_EVALUATED}, so list fewer in a class file`,
    );
  }
  const labels = members.map(({ label }) => label);
  const count = new Set(labels).size;
  if (count < 2 || queriesOf(labels).length === 0) {
    const found = `found ${members.length} models in ${count} ${count === 1 ? 'class' : 'classes'}${skipped.length > 0 ? `, and left out ${skipped.length}` : ''}`;
    throw new OctomatchError(
      'NOT_FOUND',
      `${found}; expected at least two classes, one of them with two models (${hint})`,
    );
  }
}

/**
 * Puts models in classes, and throws unless they can be evaluated.
 *
 * @param depth How many folders of an id come before its class folder.
 */
export async function classify(
  ids: string[],
  depth: number,
  { classes: file, merge = [] }: ClassOptions,
): Promise<Classes> {
  const bytes = file === undefined ? undefined : await readModelFile(file);
  const found = bytes
    ? naming(file!, () => classesFromList(parseClassFile(bytes), ids))
    : classesFromFolders(ids, depth);
  checkClasses(
    found,
    bytes ? "the class file's id 12 means a file m12.off" : 'give each class a folder, or give a class file',
  );
  const classes = mergeClasses(found, merge);
  checkClasses(classes, 'merge fewer');
  return classes;
}
