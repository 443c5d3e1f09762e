import { ApiError, request } from '../api.js';
import { h } from '../dom.js';
import { notice } from '../parts/states.js';

export function signIn(): HTMLElement {
  const token = h('input', {
    type: 'password',
    'aria-label': 'Token',
    placeholder: 'Token',
    autocomplete: 'current-password',
    required: true,
    autofocus: true,
  });
  const problem = h('p', { class: 'problem', role: 'alert' });

  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    try {
      await request('api/session', {
        method: 'POST',
        headers: { authorization: `Bearer ${token.value.trim()}` },
      });
      location.reload();
    } catch (error) {
      const wrong = error instanceof ApiError && error.code === 'UNAUTHORIZED';
      problem.textContent = wrong ? 'That is not the token.' : (error as Error).message;
    }
  };

  return notice(
    'This index is private',
    h('p', {}, 'Enter the token that the server was started with.'),
    h('form', { submit }, token, h('button', { class: 'primary' }, 'Open')),
    problem,
  );
}
