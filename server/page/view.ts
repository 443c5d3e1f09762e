import type { Info } from '../schemas/shapes.js';

/** What a view is given when it opens. */
export interface Context {
  /** The element to draw in. */
  main: HTMLElement;
  info: Info;
  /** Aborted when another view opens. */
  signal: AbortSignal;
}

/** Resolves once the view's content is on the page. */
export type View = (context: Context) => Promise<void>;

export function setTitle(title: string): void {
  document.title = `${title} · Octomatch`;
}
