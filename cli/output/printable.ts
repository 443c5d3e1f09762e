/** What could move the cursor, start an escape sequence, break a line or reorder the text around it. */
const CONTROLS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Spells control characters as `\u001b`. JSON stays valid and keeps its value. */
export function printable(text: string): string {
  return text.replace(CONTROLS, (control) => `\\u${control.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
