import { attributeOf, search } from './tags.js';

// lib3mf refuses a whole file for flaws that leave its shape plain. These mend them in the XML of a model part.

/** A triangle that names one vertex twice has no area, and repaired meshes often hold some. */
const COLLAPSED =
  /<triangle\s[^<>]{0,200}?\bv\d=["'](\d+)["'][^<>]{0,200}?\bv\d=["']\1["'][^<>]{0,200}(\/>|>\s*<\/triangle>)/g;
/** Descriptions are pasted from web pages, with entities that the library does not know. */
const ENTITY = /&(?!amp;|apos;)/g;
const PREFIX = /:(?<=[<\s]([a-z_][\w.-]{0,40}):)/gi;
const DECLARATION = /xmlns:([\w.-]+)\s*=\s*(["'][^"'<]*["'])/g;

/** Changes the bytes in place where it can. */
export function mendModel(xml: Buffer): Buffer {
  for (const { start, end } of search(xml, COLLAPSED)) xml.fill(' ', start, end);
  for (const { start, end } of search(xml, ENTITY)) xml.fill('_', start, end);
  return declarePrefixes(xml);
}

/** The library knows only the namespaces that the root element declares. */
function declarePrefixes(xml: Buffer): Buffer {
  const [root] = search(xml, /<model\s[^<>]*/g);
  if (!root) return xml;
  const missing = new Map<string, string>();
  for (const { match } of search(xml, PREFIX)) {
    if (!match[1].startsWith('xml')) missing.set(match[1], `"urn:undeclared:${match[1]}"`);
  }
  for (const { match, start } of search(xml, DECLARATION)) {
    if (start < root.end) missing.delete(match[1]);
    else if (missing.has(match[1])) missing.set(match[1], match[2]);
  }
  if (missing.size === 0) return xml;
  const declarations = Array.from(missing, ([prefix, name]) => ` xmlns:${prefix}=${name}`).join('');
  return Buffer.concat([xml.subarray(0, root.end), Buffer.from(declarations), xml.subarray(root.end)]);
}

/**
 * PrusaSlicer saves modifiers, support blockers and negative volumes as more triangles of the object that they
 * act on, and tells them apart only in its settings. This removes them from the model, in place.
 */
export function removeModifiers(xml: Buffer, settings: Buffer): void {
  const modifiers = modifierRanges(settings);
  if (modifiers.size === 0) return;
  let ranges: number[][] = [];
  let triangle = 0;
  for (const { match, start, end } of search(xml, /<(object|triangle)\s[^<>]*>/g)) {
    if (match[1] === 'object') {
      ranges = modifiers.get(attributeOf(match[0], 'id'))?.toSorted(([a], [b]) => b - a) ?? [];
      triangle = 0;
      continue;
    }
    while (ranges.length > 0 && ranges.at(-1)![1] < triangle) ranges.pop();
    if (ranges.length > 0 && ranges.at(-1)![0] <= triangle) xml.fill(' ', start, end);
    triangle++;
  }
}

/** The first and last triangle of each volume that is not printed, by the id of its object. */
function modifierRanges(settings: Buffer): Map<string | undefined, number[][]> {
  const modifiers = new Map<string | undefined, number[][]>();
  let object: string | undefined;
  let range: number[] = [];
  for (const { match } of search(settings, /<(object|volume|metadata)\s[^<>]*>/g)) {
    const [tag, name] = match;
    if (name === 'object') object = attributeOf(tag, 'id');
    else if (name === 'volume') range = ['firstid', 'lastid'].map((end) => Number(attributeOf(tag, end)));
    else if (attributeOf(tag, 'key') === 'volume_type' && attributeOf(tag, 'value') !== 'ModelPart') {
      if (!modifiers.has(object)) modifiers.set(object, []);
      modifiers.get(object)!.push(range);
    }
  }
  return modifiers;
}
