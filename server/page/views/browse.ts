import type { Info, ShapeList } from '../../schemas/shapes.js';
import { current } from '../address.js';
import { get } from '../api.js';
import { fill, find, h } from '../dom.js';
import { counted, formatSize } from '../format.js';
import { card, grid } from '../parts/card.js';
import { pager, rangeOf } from '../parts/pager.js';
import { notice } from '../parts/states.js';
import { setTitle, type View } from '../view.js';

const PAGE_SIZE = 60;

function invitation({ extensions }: Info): HTMLElement {
  return h(
    'button',
    { class: 'invitation', click: () => find('#file').click() },
    h('strong', {}, 'Drop a model anywhere, or pick a shape below, to see its matches'),
    h('span', {}, extensions.map((extension) => extension.slice(1).toUpperCase()).join(' · ')),
  );
}

function emptiness(name: string | undefined): HTMLElement {
  return name
    ? notice('No name matches', h('p', {}, `No shape has “${name}” in its name or folder.`))
    : notice(
        'This index is empty',
        h('p', {}, 'Add models with ', h('code', {}, 'octomatch build'), ', then reload.'),
      );
}

export const browse: View = async ({ main, info, signal }) => {
  const name = current().find;
  const { total, shapes } = await get<ShapeList>('shapes', { find: name, ...rangeOf(PAGE_SIZE) }, signal);
  setTitle(info.name);
  fill(
    main,
    h(
      'div',
      { class: 'heading' },
      h('h1', {}, name ? `Names with “${name}”` : info.name),
      h('p', { role: 'status' }, counted(total, 'shape')),
    ),
    !name && total > 0 && invitation(info),
    total > 0 ? grid(shapes.map((shape) => card(shape.id, formatSize(shape)))) : emptiness(name),
    pager(total, PAGE_SIZE),
  );
};
