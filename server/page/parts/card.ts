import { searchHref, type Values } from '../address.js';
import { apiUrl } from '../api.js';
import { h, type Child } from '../dom.js';
import { nameOf } from '../format.js';

export function thumbnail(subject: Values): HTMLElement {
  const picture = h('div', { class: 'picture' });
  const image = h('img', {
    loading: 'lazy',
    alt: '',
    draggable: 'false',
    src: apiUrl('thumbnail', subject),
    load: () => picture.classList.add('loaded'),
    error: () => picture.replaceChildren('No preview'),
  });
  picture.append(image);
  return picture;
}

/** Stops the pictures that are still to come, which would hold the browser's few connections. */
export function cancelPictures(element: Element): void {
  for (const image of element.querySelectorAll('.picture:not(.loaded) img')) image.removeAttribute('src');
}

/** The innermost folders say most, so those before them show only where the style asks for them. */
export function folderLine(id: string): Child {
  const folders = id.split('/').slice(0, -1);
  const outer = folders.slice(0, -2).flatMap((folder) => [`${folder}/`, h('wbr')]);
  const inner = folders.slice(-2).flatMap((folder, i) => (i > 0 ? ['/', h('wbr'), folder] : [folder]));
  const path = h('bdi', {}, h('span', { class: 'outer' }, ...outer), ...inner);
  return folders.length > 0 && h('p', { class: 'folder', title: id }, path);
}

/** A shape in a grid. Its link searches for shapes like it. */
export function card(id: string, size: string, ...footer: Child[]): HTMLElement {
  return h(
    'li',
    { class: 'card' },
    h(
      'a',
      { class: 'shape', href: searchHref({ id }), title: id },
      thumbnail({ id }),
      h('p', { class: 'name' }, nameOf(id)),
      folderLine(id),
      h('p', { class: 'size' }, size),
    ),
    ...footer,
  );
}

const STEPS: Record<string, (columns: number) => number> = {
  ArrowLeft: () => -1,
  ArrowRight: () => 1,
  ArrowUp: (columns) => -columns,
  ArrowDown: (columns) => columns,
};

/** Cards in rows, with the arrow keys moving between them. */
export function grid(cards: HTMLElement[]): HTMLElement {
  const list = h('ul', { class: 'grid' }, ...cards);
  list.addEventListener('keydown', (event) => {
    if (event.altKey || event.metaKey) return;
    const step = STEPS[event.key]?.(getComputedStyle(list).gridTemplateColumns.split(' ').length);
    const next = cards[cards.findIndex((item) => item.contains(document.activeElement)) + step];
    if (!next) return;
    event.preventDefault();
    next.querySelector('a')?.focus();
  });
  return list;
}
