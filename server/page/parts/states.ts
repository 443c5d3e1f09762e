import { ApiError } from '../api.js';
import { fill, h, type Child } from '../dom.js';
import { cancelPictures } from './card.js';

export function notice(title: string, ...details: Child[]): HTMLElement {
  return h('div', { class: 'notice', role: 'status' }, h('h2', {}, title), ...details);
}

export function waiting(title: string, ...details: Child[]): HTMLElement {
  const element = notice(title, ...details);
  element.classList.add('waiting');
  return element;
}

const TITLES: Record<string, string> = {
  NOT_FOUND: 'Not in this index',
  EXPIRED: 'No longer kept',
  SOURCE_UNAVAILABLE: 'The file is not available',
  INVALID_ARGUMENT: 'Check the settings',
  INVALID_FILE: 'That file cannot be read',
  INVALID_MESH: 'That file holds no surface',
  UNSUPPORTED_FORMAT: 'That format is not supported',
  LIMIT_EXCEEDED: 'That file is too large',
  UNAUTHORIZED: 'Your session has ended',
  OFFLINE: 'No connection',
  BUSY: 'The server is busy',
};

export function failure(error: unknown): HTMLElement {
  const title = error instanceof ApiError ? TITLES[error.code] : undefined;
  const passing = !title || ['UNAUTHORIZED', 'OFFLINE', 'BUSY'].includes((error as ApiError).code);
  const element = notice(
    title ?? 'Something went wrong',
    h('p', {}, (error as Error).message),
    passing && h('button', { click: () => location.reload() }, 'Try again'),
  );
  element.role = 'alert';
  return element;
}

/**
 * Gives a function that fills `element` from `load`, with its loading and error states.
 * Only the latest call counts, so that a slow answer never replaces a newer one.
 */
export function loader(
  element: HTMLElement,
  view: AbortSignal,
  load: (signal: AbortSignal) => Promise<Child[]>,
): () => Promise<void> {
  let latest = new AbortController();
  view.addEventListener('abort', () => latest.abort());
  fill(element, waiting('Loading'));
  return async () => {
    if (view.aborted) return;
    latest.abort();
    const { signal } = (latest = new AbortController());
    cancelPictures(element);
    element.ariaBusy = 'true';
    const content = await load(signal).catch((error) => [failure(error)]);
    if (signal.aborted) return;
    element.ariaBusy = 'false';
    fill(element, ...content);
  };
}
