import { searchHref, type Values } from '../address.js';
import { apiUrl, request } from '../api.js';
import { fill, h } from '../dom.js';
import { formatSize, nameOf } from '../format.js';
import type { Details } from '../../schemas/shapes.js';
import type { Viewer } from '../viewer.js';
import { folderLine } from './card.js';
import { failure, waiting } from './states.js';

/** One side of the comparison: a model to turn, under its name. */
export function stage(
  viewer: Viewer,
  side: number,
  subject: Values,
  { id, measures }: Details,
  signal: AbortSignal,
): HTMLElement {
  const name = nameOf(id);
  const area = h('div', { class: 'stage' }, waiting('Loading'));

  async function load(): Promise<void> {
    const data = await (await request(apiUrl('fragments', subject), { signal })).arrayBuffer();
    const label = `${name} in 3D. Arrow keys turn it; plus and minus zoom.`;
    const canvas = h('canvas', { tabindex: 0, role: 'img', 'aria-label': label });
    viewer.add(side, canvas, data);
    fill(area, canvas);
  }

  const caption = h(
    'figcaption',
    {},
    h('a', { class: 'name', href: searchHref(subject), title: `Find shapes like ${name}` }, name),
    h('p', { class: 'size' }, measures && formatSize(measures)),
    folderLine(id),
  );
  load().catch((error) => fill(area, failure(error)));
  return h('figure', { class: 'panel' }, area, caption);
}
