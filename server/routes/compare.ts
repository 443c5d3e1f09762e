import { z } from 'zod';
import { compareSignatures, type Signature } from '../../index/index.js';
import { flag, id, json, matching, subject } from '../schemas/common.js';
import { comparison } from '../schemas/compare.js';
import { departure, type App, type Services } from '../services.js';
import { subjectOf, type Subject } from '../subject.js';

const schema = {
  summary: 'Explain the distance between two shapes',
  querystring: z.strictObject({
    ...subject,
    with: id.describe('The id of the second shape'),
    ...matching,
    scaled: flag('Bring the second shape to the size of the first before aligning'),
    align: flag('Whether to lay one surface on the other, which reads both files; true by default'),
  }),
  response: json(comparison),
};

export function addCompareRoutes(app: App, services: Services): void {
  const { index, lanes } = services;
  const signatureOf = ({ query }: Subject): Signature =>
    'id' in query ? index.signatureOf(query.id) : query.signature;

  app.get('/api/compare', { schema }, async ({ query }, reply) => {
    const a = subjectOf(services, query);
    const b = subjectOf(services, { id: query.with });
    const { defaults } = index;
    const matching = {
      parts: query.parts ?? defaults.parts,
      localWeight: query.localWeight ?? defaults.localWeight,
    };
    if (query.align === false)
      return compareSignatures(index.profile, signatureOf(a), signatureOf(b), matching);
    return lanes.alignments.run(
      'compare',
      { a, b: b.id, options: { ...matching, scaled: query.scaled } },
      { signal: departure(reply) },
    );
  });
}
