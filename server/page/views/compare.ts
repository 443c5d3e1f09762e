import type { Comparison } from '../../schemas/compare.js';
import type { Details } from '../../schemas/shapes.js';
import { current, MATCHING, SUBJECT } from '../address.js';
import { get } from '../api.js';
import { fill, h, type Child } from '../dom.js';
import { nameOf } from '../format.js';
import { controls, matchingSliders } from '../parts/controls.js';
import { coloursOf, fitFacts, pairList, terms } from '../parts/explanation.js';
import { facts } from '../parts/facts.js';
import { stage } from '../parts/stage.js';
import { loader } from '../parts/states.js';
import { setTitle, type View } from '../view.js';
import type { Viewer } from '../viewer.js';

const PAIR = [...SUBJECT, 'with'];

/** Past this gap, the closest fit may as well be upside down, so each model stands as its thumbnail shows it. */
const FITTING = 0.15;

const panel = (title: string, ...children: Child[]): HTMLElement =>
  h('section', { class: 'panel' }, h('h2', {}, title), ...children);

function separation(viewer: Viewer): HTMLElement {
  const input = h('input', { type: 'range', min: 0, max: 1, step: 0.02, value: 0 });
  input.addEventListener('input', () => viewer.show({ separation: input.valueAsNumber }));
  return h('label', { class: 'field' }, h('span', {}, 'Pull the fragments apart'), input);
}

function lineUp(
  viewer: Viewer,
  { deviation, mirrored, scale, transform }: NonNullable<Comparison['alignment']>,
): HTMLElement {
  const rotation = transform.slice(0, 3).flatMap((row) => row.slice(0, 3).map((value) => value / scale));
  const box = h('input', { type: 'checkbox', checked: deviation < FITTING && !mirrored });
  const apply = (): void => viewer.show({ rotation: box.checked ? rotation : undefined });
  box.addEventListener('change', apply);
  apply();
  return h(
    'label',
    { class: 'toggle' },
    box,
    mirrored ? 'Mirror the second to fit the first' : 'Turn the second to fit the first',
  );
}

export const compare: View = async ({ main, info, signal }) => {
  const subjects = [current(SUBJECT), { id: current().with }];
  const [{ Viewer }, ...shapes] = await Promise.all([
    import('../viewer.js'),
    ...subjects.map((subject) => get<Details>('shape', subject, signal)),
  ]);
  signal.throwIfAborted();
  const viewer = new Viewer(signal);
  const stages = shapes.map((shape, side) => stage(viewer, side, subjects[side], shape, signal));

  const [distance, pairs, display] = [
    h('div'),
    h('div'),
    h('div', { class: 'controls' }, separation(viewer)),
  ];
  const fit = h('div', {}, facts([['Geometry', 'Measuring…']]));
  const reload = loader(distance, signal, async (signal) => {
    const comparison = await get<Comparison>(
      'compare',
      { ...current([...PAIR, ...MATCHING]), align: 'false' },
      signal,
    );
    viewer.show({ colours: [coloursOf(comparison, 'a'), coloursOf(comparison, 'b')] });
    fill(pairs, pairList(comparison));
    return terms(comparison);
  });

  const title = shapes.map(({ id }) => nameOf(id)).join(' and ');
  setTitle(title);
  fill(
    main,
    h(
      'div',
      { class: 'heading' },
      h('h1', {}, title),
      h('p', {}, 'Matched fragments share a colour, and dropped ones are grey. Drag to turn both.'),
    ),
    h('div', { class: 'stages' }, ...stages),
    h(
      'div',
      { class: 'explanation' },
      panel('Distance', distance, fit),
      panel('Fragment pairs', pairs),
      panel('Settings', controls(signal, reload, ...matchingSliders(info)), display),
    ),
  );

  async function align(): Promise<void> {
    const comparison = await get<Comparison>('compare', { ...current(PAIR), scaled: 'true' }, signal);
    fill(fit, fitFacts(comparison));
    if (comparison.alignment) display.append(lineUp(viewer, comparison.alignment));
  }
  align().catch((error: Error) => fill(fit, facts([['Geometry', error.message]])));
  await reload();
};
