import { find } from './dom.js';

/** Calls `receive` with a file that is dropped anywhere on the page, or chosen with the button. */
export function acceptFiles(receive: (file: File) => void): void {
  const input = find<HTMLInputElement>('#file');
  find('#choose').addEventListener('click', () => input.click());
  input.addEventListener('change', () => {
    if (input.files?.[0]) receive(input.files[0]);
    // Choosing the same file again must count as a change.
    input.value = '';
  });

  // The overlay covers the window once shown, so leaving it is leaving the page.
  const overlay = find('#drop');
  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    overlay.hidden = false;
  });
  overlay.addEventListener('dragleave', () => (overlay.hidden = true));
  addEventListener('drop', (event) => {
    overlay.hidden = true;
    const file = event.dataTransfer?.files[0];
    if (!file) return;
    event.preventDefault();
    receive(file);
  });
}
