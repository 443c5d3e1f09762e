import { triples } from './mesh-files.js';

const real = (value) => (Number.isInteger(value) ? `${value}.` : String(value).toUpperCase());
const minus = (a, b) => a.map((value, i) => value - b[i]);
const cross = (a, b) => a.map((_, i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);

/** A closed mesh as a faceted STEP solid, in millimetres or, with the prefix '$', in metres. `more` adds entities. */
export function toStep({ positions, indices }, { prefix = '.MILLI.', more = [] } = {}) {
  const entities = [];
  const add = (entity) => `#${entities.push(entity)}`;
  const vector = (type, values) => add(`${type}('',(${values.map(real)}))`);
  const points = triples(positions);
  const names = points.map((point) => vector('CARTESIAN_POINT', point));
  const faces = triples(indices).map((face) => {
    const [a, b, c] = face.map((vertex) => points[vertex]);
    const axes = [cross(minus(b, a), minus(c, a)), minus(b, a)].map((axis) => vector('DIRECTION', axis));
    const plane = add(`PLANE('',${add(`AXIS2_PLACEMENT_3D('',${names[face[0]]},${axes})`)})`);
    const bound = add(
      `FACE_OUTER_BOUND('',${add(`POLY_LOOP('',(${face.map((vertex) => names[vertex])}))`)},.T.)`,
    );
    return add(`FACE_SURFACE('',(${bound}),${plane},.T.)`);
  });
  const solid = add(`FACETED_BREP('',${add(`CLOSED_SHELL('',(${faces}))`)})`);
  const unit = add(`(LENGTH_UNIT() NAMED_UNIT(*) SI_UNIT(${prefix},.METRE.))`);
  const space = add(
    `(GEOMETRIC_REPRESENTATION_CONTEXT(3) GLOBAL_UNIT_ASSIGNED_CONTEXT((${unit})) REPRESENTATION_CONTEXT('',''))`,
  );
  const shape = add(`FACETED_BREP_SHAPE_REPRESENTATION('',(${solid}),${space})`);
  const application = add(`APPLICATION_CONTEXT('')`);
  const product = add(
    `PRODUCT('part','part','',(${add(`PRODUCT_CONTEXT('',${application},'mechanical')`)}))`,
  );
  const version = add(`PRODUCT_DEFINITION_FORMATION('','',${product})`);
  const stage = add(`PRODUCT_DEFINITION_CONTEXT('part definition',${application},'design')`);
  const definition = add(`PRODUCT_DEFINITION('','',${version},${stage})`);
  add(`SHAPE_DEFINITION_REPRESENTATION(${add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${shape})`);
  return Buffer.from(`ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));
ENDSEC;
DATA;
${[...entities, ...more].map((entity, i) => `#${i + 1}=${entity};`).join('\n')}
ENDSEC;
END-ISO-10303-21;
`);
}

/** A rectangle as an IGES file of one bilinear B-spline surface. `unit` is its flag and its name. */
export function igesRectangle(width, depth, unit = '2,2HMM') {
  const section = (letter, lines) =>
    lines.map((line, i) => line.padEnd(72) + letter + String(i + 1).padStart(7));
  const fields = (...values) => values.map((value) => String(value).padStart(8)).join('');
  const corners = [0, 0, 0, width, 0, 0, 0, depth, 0, width, depth, 0].map(real);
  const parameters = [
    '128,1,1,1,1,0,0,1,0,0,',
    '0.,0.,1.,1.,0.,0.,1.,1.,1.,1.,1.,1.,',
    `${corners},`,
    '0.,1.,0.,1.;',
  ];
  const records = [
    ...section('S', ['A rectangle']),
    ...section('G', [
      `,,1Ha,1Ha,1Ha,1Ha,32,38,7,99,15,,1.,${unit},1,0.1,`,
      '15H20200101.000000,0.001,100.,,,11,0;',
    ]),
    ...section('D', [fields(128, 1, 0, 0, 0, 0, 0, 0, '00000000'), fields(128, 0, 0, parameters.length, 0)]),
    ...section(
      'P',
      parameters.map((line) => line.padEnd(64) + fields(1)),
    ),
    ...section('T', ['S      1G      2D      2P      4']),
  ];
  return Buffer.from(`${records.join('\n')}\n`);
}
