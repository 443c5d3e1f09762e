import { strToU8, zipSync } from 'fflate';
import { triples } from './mesh-files.js';

const SCHEMAS = 'http://schemas.microsoft.com/3dmanufacturing';
const PACKAGE = 'http://schemas.openxmlformats.org/package/2006';

export function meshObject(id, { positions, indices }, type = 'model') {
  const vertices = triples(positions).map(([x, y, z]) => `<vertex x="${x}" y="${y}" z="${z}"/>`);
  const triangles = triples(indices).map(([a, b, c]) => `<triangle v1="${a}" v2="${b}" v3="${c}"/>`);
  const mesh = `<vertices>${vertices.join('')}</vertices><triangles>${triangles.join('')}</triangles>`;
  return `<object id="${id}" type="${type}"><mesh>${mesh}</mesh></object>`;
}

/** Each component is given as its attributes. */
export const assemblyObject = (id, components) =>
  `<object id="${id}"><components>${components.map((one) => `<component ${one}/>`).join('')}</components></object>`;

export const modelXml = (objects, items = '<item objectid="1"/>', attributes = 'unit="millimeter"') =>
  `<?xml version="1.0" encoding="UTF-8"?>
<model ${attributes} xmlns="${SCHEMAS}/core/2015/02" xmlns:p="${SCHEMAS}/production/2015/06">
<resources>${objects}</resources><build>${items}</build></model>`;

export const relationshipsXml = (target, more = '') =>
  `<?xml version="1.0" encoding="UTF-8"?><Relationships xmlns="${PACKAGE}/relationships">
<Relationship Target="${target}" Id="rel0" Type="${SCHEMAS}/2013/01/3dmodel"/>${more}</Relationships>`;

const CONTENT_TYPES = `<?xml version="1.0" encoding="UTF-8"?><Types xmlns="${PACKAGE}/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/></Types>`;

/** A 3MF file of the given model, with other parts added or replaced by name. */
export function pack3mf(model, others = {}) {
  const parts = {
    '[Content_Types].xml': CONTENT_TYPES,
    '_rels/.rels': relationshipsXml('/3D/3dmodel.model'),
    '3D/3dmodel.model': model,
    ...others,
  };
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(parts).map(([name, text]) => [name, strToU8(text)]))),
  );
}

export const to3mf = (mesh) => pack3mf(modelXml(meshObject(1, mesh)));
