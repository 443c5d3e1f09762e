// All output passes through here, so that no control character in a name reaches the terminal.
import { printable } from './printable.js';
import { endProgress } from './progress.js';

function write(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  if (stream.isTTY) endProgress();
  stream.write(lines.map((line) => `${printable(line)}\n`).join(''));
}

/** Prints results: each argument is one line. */
export function print(...lines: string[]): void {
  printLines(lines);
}

/** As `print`, for more lines than a call can take as arguments. */
export function printLines(lines: readonly string[]): void {
  write(process.stdout, lines);
}

/** Prints one line of JSON. */
export function printJson(value: unknown): void {
  print(JSON.stringify(value));
}

/** Prints lines on standard error. */
export function warn(...lines: string[]): void {
  write(process.stderr, lines);
}
