// The Princeton Shape Benchmark's class file:
//
//   PSB 1
//   <classes> <models>
//   <name> <parent> <count>     then that many model ids; and so on for each class
import { OctomatchError } from '../errors.js';
import { invalidFile, quote } from '../formats/reader.js';

export interface ListedClass {
  name: string;
  /** Model ids, in the file's order. Id 12 is the file m12.off. */
  ids: string[];
}

/** PSB's name for the class of models that belong to none. */
export const MISCELLANEOUS = '-1';

/** Room for a million models. */
const MAX_BYTES = 16 * 2 ** 20;

interface Word {
  text: string;
  line: number;
}

/** A number loses its leading zeros, so that 012 and 12 are one model. */
export const normalId = (id: string): string => id.replace(/^0+(?=\d+$)/, '');

/** The classes that hold models, in the file's order. A model counts for the class that lists it, not for its parents. */
export function parseClassFile(bytes: Uint8Array): ListedClass[] {
  if (bytes.length > MAX_BYTES) {
    throw new OctomatchError(
      'LIMIT_EXCEEDED',
      `it has ${bytes.length} bytes; the limit for a class file is ${MAX_BYTES}`,
    );
  }
  const words: Word[] = new TextDecoder()
    .decode(bytes)
    .split(/\r\n?|\n/)
    .flatMap((line, i) =>
      (line.replace(/(^|\s)#.*/, '').match(/\S+/g) ?? []).map((text) => ({ text, line: i + 1 })),
    );
  let next = 0;
  const refuse = ({ text, line }: Word, expected: string): never => {
    throw invalidFile(`line ${line} has ${quote(text)}; expected ${expected}`);
  };
  const take = (expected: string, pattern: RegExp = /./): Word => {
    if (next === words.length) throw invalidFile(`the file ends early; expected ${expected}`);
    const word = words[next++];
    return pattern.test(word.text) ? word : refuse(word, expected);
  };
  const takeCount = (expected: string): number => Number(take(expected, /^\d+$/).text);

  take('"PSB", with which a class file begins; save it as UTF-8 text', /^PSB$/i);
  takeCount('the version of the format');
  const classCount = takeCount('the number of classes');
  const modelCount = takeCount('the number of models');

  const classes: ListedClass[] = [];
  const lineOfId = new Map<string, number>();
  while (next < words.length) {
    const heading = take('the name of a class');
    const name = heading.text;
    // A wrong count shifts every later word, which shows as a heading that is not a line of its own.
    if (words[next + 1]?.line !== heading.line) {
      refuse(heading, 'a class as "name parent count"; check the count of the class above');
    }
    take(`the parent of ${quote(name)}`);
    const size = takeCount(`the number of models in ${quote(name)}; a name may hold no spaces`);
    const ids: string[] = [];
    while (ids.length < size) {
      const word = take(`model ${ids.length + 1} of the ${size} in ${quote(name)}`);
      const id = normalId(word.text);
      if (lineOfId.has(id)) refuse(word, `each model once, and line ${lineOfId.get(id)} has it too`);
      lineOfId.set(id, word.line);
      ids.push(id);
    }
    classes.push({ name, ids });
  }
  if (classes.length !== classCount || lineOfId.size !== modelCount) {
    throw invalidFile(
      `it lists ${classes.length} classes and ${lineOfId.size} models; its header says ${classCount} and ${modelCount}`,
    );
  }
  return classes.filter(({ ids }) => ids.length > 0);
}
