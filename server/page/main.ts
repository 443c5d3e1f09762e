import type { Info } from '../schemas/shapes.js';
import { amend, current, go, queryOf } from './address.js';
import { ApiError, get } from './api.js';
import { debounced, fill, find } from './dom.js';
import { acceptFiles } from './files.js';
import { cancelPictures } from './parts/card.js';
import { failure, waiting } from './parts/states.js';
import type { View } from './view.js';
import { browse } from './views/browse.js';
import { compare } from './views/compare.js';
import { duplicates } from './views/duplicates.js';
import { search } from './views/search.js';
import { signIn } from './views/sign-in.js';
import { upload } from './views/upload.js';

const VIEWS = { browse, search, compare, duplicates };

const main = find('main');
const nameBox = find<HTMLInputElement>('#find input');
let opened = new AbortController();

function currentView(): keyof typeof VIEWS {
  const { view, id, upload, with: other } = current();
  if (view === 'duplicates') return view;
  if (!id && !upload) return 'browse';
  return other ? 'compare' : 'search';
}

async function show(view: View): Promise<void> {
  opened.abort();
  const { signal } = (opened = new AbortController());
  cancelPictures(main);
  main.ariaBusy = 'true';
  try {
    const info = await get<Info>('info', {}, signal);
    find<HTMLInputElement>('#file').accept = info.extensions.join(',');
    await view({ main, info, signal });
  } catch (error) {
    if (signal.aborted) return;
    fill(main, error instanceof ApiError && error.code === 'UNAUTHORIZED' ? signIn() : failure(error));
  }
  if (signal.aborted) return;
  main.ariaBusy = 'false';
  scrollTo(0, history.state?.scrollY ?? 0);
}

function route(): void {
  const name = currentView();
  for (const link of document.querySelectorAll<HTMLElement>('[data-view]')) {
    link.ariaCurrent = link.dataset.view === name ? 'page' : null;
  }
  if (document.activeElement !== nameBox) {
    nameBox.value = current().find ?? '';
    main.focus({ preventScroll: true });
  }
  void show(VIEWS[name]);
}

function findByName(): void {
  const name = nameBox.value.trim();
  if (currentView() !== 'browse') return go(queryOf({ find: name }));
  amend({ find: name, page: undefined });
  route();
}

function followLink(event: MouseEvent): void {
  const link = (event.target as Element).closest<HTMLAnchorElement>('a[href]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  nameBox.blur();
  go(link.href);
}

nameBox.addEventListener('input', debounced(findByName));
find('#find').addEventListener('submit', (event) => {
  event.preventDefault();
  main.querySelector<HTMLElement>('.card a')?.focus();
});
addEventListener('keydown', (event) => {
  if (event.key !== '/' || event.target instanceof HTMLInputElement) return;
  event.preventDefault();
  nameBox.focus();
});
addEventListener('click', followLink);
addEventListener('popstate', route);
acceptFiles((file) => void show(upload(file)));

history.scrollRestoration = 'manual';
fill(main, waiting('Loading'));
route();
