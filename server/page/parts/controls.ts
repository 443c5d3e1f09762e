// Each control shows one value of the address, and writes it back when it changes.
import type { Info } from '../../schemas/shapes.js';
import { amend, current } from '../address.js';
import { debounced, h, type Child } from '../dom.js';

const field = (label: string, ...controls: Child[]): HTMLElement =>
  h('label', { class: 'field' }, h('span', {}, label), ...controls);

interface Range {
  max: number;
  step: number;
  initial: number;
  describe: (value: number) => string;
}

function slider(name: string, label: string, { max, step, initial, describe }: Range): HTMLElement {
  const value = Number(current()[name] ?? initial);
  const shown = h('span', { class: 'value', 'aria-hidden': 'true' }, describe(value));
  const input = h('input', { type: 'range', name, min: 0, max: Math.max(max, value), step, value });
  input.addEventListener('input', () => (shown.textContent = describe(input.valueAsNumber)));
  return field(label, shown, input);
}

export function toggle(name: string, label: string): HTMLElement {
  const checked = current()[name] === 'true';
  return h('label', { class: 'toggle' }, h('input', { type: 'checkbox', name, checked }), label);
}

export function textField(name: string, label: string, placeholder: string): HTMLElement {
  return field(
    label,
    h('input', { type: 'text', name, placeholder, value: current()[name], spellcheck: 'false' }),
  );
}

export function menu(name: string, label: string, choices: [value: string, text: string][]): HTMLElement {
  const chosen = current()[name] ?? '';
  const all = choices.some(([value]) => value === chosen) ? choices : [...choices, [chosen, chosen]];
  const options = all.map(([value, text]) => h('option', { value, selected: value === chosen }, text));
  return field(label, h('select', { name }, ...options));
}

export function matchingSliders({ defaults }: Info): HTMLElement[] {
  return [
    slider('parts', 'Parts matched', {
      max: 8,
      step: 1,
      initial: defaults.parts,
      describe: (parts) => (parts === 0 ? 'fixed order' : `best ${parts} of 8`),
    }),
    slider('localWeight', 'Local weight', {
      max: 3,
      step: 0.05,
      initial: defaults.localWeight,
      describe: (weight) => (weight === 0 ? 'whole shape only' : String(weight)),
    }),
  ];
}

/** A form that calls `reload` after any of its controls has changed the address. */
export function controls(signal: AbortSignal, reload: () => void, ...children: Child[]): HTMLElement {
  const changes: Record<string, string> = {};
  // Browsers limit how often the address may change, which a dragged slider would pass.
  const apply = debounced(() => {
    if (signal.aborted) return;
    amend({ ...changes, page: undefined });
    reload();
  });
  const input = (event: Event): void => {
    const { name, type, value, checked } = event.target as HTMLInputElement;
    changes[name] = type === 'checkbox' ? (checked ? 'true' : '') : value.trim();
    apply();
  };
  return h('form', { class: 'controls', input, submit: (event) => event.preventDefault() }, ...children);
}
