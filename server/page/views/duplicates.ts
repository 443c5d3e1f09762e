import type { Finished, Group, Running } from '../../schemas/duplicates.js';
import { compareHref, current, queryOf } from '../address.js';
import { ApiError, get } from '../api.js';
import { fill, h, type Child } from '../dom.js';
import {
  counted,
  formatBytes,
  formatCount,
  formatMeasure,
  formatShare,
  nameOf,
  sentence,
} from '../format.js';
import { card, grid } from '../parts/card.js';
import { controls, toggle } from '../parts/controls.js';
import { pager, rangeOf } from '../parts/pager.js';
import { loader, notice, waiting } from '../parts/states.js';
import { setTitle, type View } from '../view.js';

const PAGE_SIZE = 20;
/** A larger group shows the rest on request. */
const SHOWN_MEMBERS = 11;

const PROBLEMS = {
  current: '',
  changed: 'File has changed',
  missing: 'File is missing',
  'no file': 'No file',
};

type Member = Group['members'][number];

function fileCard({ id, bytes, status }: Group['keep'], badge: Child, ...footer: Child[]): HTMLElement {
  const problem = PROBLEMS[status] && h('span', { class: 'problem' }, PROBLEMS[status]);
  return card(
    id,
    bytes === null ? '' : formatBytes(bytes),
    badge,
    h('footer', {}, ...(problem ? [problem] : footer)),
  );
}

function memberCard(member: Member, keptId: string): HTMLElement {
  const { id, match, deviation, scale } = member;
  const safe = match === 'same bytes' || match === 'identical';
  const difference = scale === 1 ? `Gap ${formatShare(deviation)}` : `Scale ${formatMeasure(scale)}`;
  return fileCard(
    member,
    h('span', { class: `badge ${safe ? 'safe' : 'unsafe'}` }, sentence(match)),
    !safe && h('span', {}, match === 'mirrored' ? '' : difference),
    h('a', { href: compareHref({ id: keptId }, id), 'aria-label': `Compare ${nameOf(id)}` }, 'Compare'),
  );
}

function groupSection(group: Group, shown: number = SHOWN_MEMBERS): HTMLElement {
  const { keep, members } = group;
  const expand = (): void => {
    const longer = groupSection(group, 5 * shown);
    section.replaceWith(longer);
    longer.querySelectorAll<HTMLElement>('.shape')[shown + 1].focus();
  };
  const section = h(
    'section',
    { class: 'group' },
    h('h2', {}, counted(members.length + 1, 'file')),
    grid([
      fileCard(keep, h('span', { class: 'badge kept' }, 'Keep'), h('span', {}, 'The reference')),
      ...members.slice(0, shown).map((member) => memberCard(member, keep.id)),
    ]),
    members.length > shown &&
      h('button', { click: expand }, `Show more of the other ${formatCount(members.length - shown)}`),
  );
  section.style.setProperty('--cards', String(Math.min(members.length, shown) + 1));
  return section;
}

/** The run that is being reviewed, so that all its pages come from one report. A reload forgets it. */
let reviewed: { settings: string; run: string | undefined } | undefined;

/** Follows a run to its end. */
async function report(onProgress: (running: Running) => void, signal: AbortSignal): Promise<Finished> {
  const chosen = current(['mirrored', 'scaled']);
  const settings = queryOf(chosen);
  const run = reviewed?.settings === settings ? reviewed.run : undefined;
  const values = { ...chosen, run, ...rangeOf(PAGE_SIZE), wait: 1 };
  const answer = await get<Finished | Running>('duplicates', values, signal).catch((error) => {
    if (!(error instanceof ApiError && error.code === 'EXPIRED')) throw error;
  });
  signal.throwIfAborted();
  reviewed = { settings, run: answer?.run };
  if (answer && 'groups' in answer) return answer;
  if (answer) onProgress(answer);
  return report(onProgress, signal);
}

function contents({ total, groups, unconfirmed }: Finished): Child[] {
  const doubt = `Possible copies that could not be checked, as a file is missing or has changed: ${formatCount(unconfirmed)}.`;
  return [
    unconfirmed > 0 && h('p', { class: 'remark' }, doubt),
    total === 0 && notice('No duplicates', h('p', {}, 'No two files were found to hold the same geometry.')),
    h('div', { class: 'groups' }, ...groups.map((group) => groupSection(group))),
    pager(total, PAGE_SIZE),
  ];
}

export const duplicates: View = async ({ main, signal }) => {
  const [count, list] = [h('p', { role: 'status' }), h('div')];
  const bar = h('progress', { 'aria-label': 'Progress' });
  const working = waiting('Looking for duplicates', bar);
  const onProgress = ({ progress: { done, total } }: Running): void => {
    if (total) bar.value = done / total;
    if (!working.isConnected) fill(list, working);
  };
  const reload = loader(list, signal, async (signal) => {
    const found = await report(onProgress, signal);
    count.textContent = counted(found.total, 'group');
    return contents(found);
  });
  const again = (): void => {
    reviewed = undefined;
    void reload();
  };

  setTitle('Duplicates');
  fill(
    main,
    h(
      'div',
      { class: 'heading duplicates' },
      h('h1', {}, 'Duplicates'),
      count,
      controls(
        signal,
        again,
        toggle('mirrored', 'Mirror images'),
        toggle('scaled', 'Other sizes'),
        h('button', { type: 'button', click: again }, 'Check again'),
      ),
    ),
    h(
      'p',
      { class: 'legend' },
      'The kept file can stand in only for those marked “Same bytes” or “Identical”. Any other may be a different part.',
    ),
    list,
  );
  await reload();
};
