import { spawn } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const MAIN = fileURLToPath(import.meta.resolve('#dist/cli/main.js'));

/** Starts the built command. `done` gives its status (or the signal that ended it) and its output. */
export function startCli(args, { input = '', env, ...options } = {}) {
  const child = spawn(process.execPath, [MAIN, ...args.map(String)], {
    env: { ...process.env, ...env },
    ...options,
  });
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output)) {
    child[name]?.setEncoding('utf8').on('data', (text) => (output[name] += text));
  }
  child.stdin?.on('error', () => {}).end(input);
  const done = new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (status, signal) => resolve({ status, signal, ...output }));
  });
  return { child, output, done };
}

/** Runs the built command to its end. */
export const cli = (args, options) => startCli(args, options).done;

/** Runs it with `--json`. The result also has `lines`, each one parsed, and `json`, the first of them. */
export async function cliJson([name, ...args], options) {
  const result = await cli([name, '--json', ...args], options);
  const lines = result.stdout
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
  return { ...result, lines, json: lines[0] };
}
