import { posix } from 'node:path';
import { zipSync } from 'fflate';
import { checkAssembly, type Usage } from '../assembly.js';
import { invalidFile, quote, unsupported } from '../reader.js';
import { Archive, keyOf } from './archive.js';
import { mendModel, removeModifiers } from './mend.js';
import { attributeOf, search } from './tags.js';

const CONTENT_TYPES = '[Content_Types].xml';
const PRUSA_SETTINGS = 'Metadata/Slic3r_PE_model.config';
/** Stands in for thumbnails, textures and print jobs, which are never unpacked and may be missing. */
const PLACEHOLDER = new Uint8Array(1);

/**
 * Packs a 3MF file again, uncompressed, with only the parts that hold its shape, checked and mended. lib3mf
 * itself bounds neither what it unpacks nor the time that it spends on nested components.
 */
export async function repack(bytes: Buffer): Promise<Uint8Array> {
  const archive = await Archive.open(bytes);
  const parts: Record<string, Uint8Array> = { [CONTENT_TYPES]: await archive.read(CONTENT_TYPES) };
  const models = new Map<string, Buffer>();
  for (const name of archive.names().filter((name) => /(^|\/)_rels\/(?!\._)[^/]*\.rels$/i.test(name))) {
    const modelNames: string[] = [];
    const relationships = (await archive.read(name)).toString().replace(/<Relationship\s[^<>]*>/g, (tag) => {
      const target = posix.resolve('/', name, '../..', attributeOf(tag, 'Target') ?? '');
      const partName = target.slice(1).replaceAll('&amp;', '&').replaceAll('&apos;', "'");
      if (attributeOf(tag, 'Type')?.endsWith('/3dmodel')) modelNames.push(partName);
      else parts[partName] ??= PLACEHOLDER;
      // The library misreads a relative target.
      return tag.replace(/(\sTarget\s*=\s*(["'])).*?\2/, (_, start, mark) => start + target + mark);
    });
    parts[name] = Buffer.from(relationships);
    for (const model of modelNames) if (!models.has(model)) models.set(model, await archive.read(model));
  }
  checkModels(models);

  const settings = archive.has(PRUSA_SETTINGS) && (await archive.read(PRUSA_SETTINGS));
  for (const [name, xml] of models) {
    if (settings && models.size === 1) removeModifiers(xml, settings);
    parts[name] = mendModel(xml);
  }
  return zipSync(parts, { level: 0 });
}

function checkModels(models: Map<string, Buffer>): void {
  const units = new Set<string>();
  const usages: Usage[] = [];
  for (const [name, xml] of models) {
    let assembly = '';
    let isClosed = false;
    for (const { match } of search(xml, /<(\/?)(?:\w+:)?(model|object|component)(?:\s[^<>]*)?>/g)) {
      const [, closes, element] = match;
      const tag = Buffer.from(match[0], 'latin1').toString();
      const idOf = (attribute: string): string =>
        `${parseInt(attributeOf(tag, attribute) ?? '')} of ${keyOf(attributeOf(tag, 'path') ?? name)}`;
      if (closes) isClosed = element === 'model';
      else if (element === 'model') units.add(attributeOf(tag, 'unit') ?? 'millimeter');
      else if (element === 'object') assembly = idOf('id');
      else usages.push({ assembly, component: idOf('objectid') });
    }
    if (!isClosed)
      throw invalidFile(`the part ${quote(name, 100)} is truncated; expected "</model>" at its end`);
  }
  if (units.size > 1) throw unsupported(`its parts state different units: ${[...units].join(', ')}`);
  checkAssembly(usages);
}
