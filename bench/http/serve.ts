import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { fileURLToPath } from 'node:url';

const MAIN = fileURLToPath(new URL('../../cli/main.js', import.meta.url));

/** Starts the command line in a process of its own. */
export function octomatch(...args: string[]): ChildProcess {
  const env = { ...process.env, OCTOMATCH_TOKEN: '' };
  return spawn(process.execPath, [MAIN, ...args], {
    env,
    stdio: ['ignore', 'pipe', args[0] === 'serve' ? 'inherit' : 'ignore'],
  });
}

/** Linux alone tells private memory from the mapped pages of the index. */
function privateBytes(pid: number | string): number {
  return 1024 * Number(/RssAnon:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1] ?? 0);
}

export interface Served {
  /** Rejects unless the answer is 200. With a body, the request is a POST. */
  ask(route: string, values: Record<string, string>, body?: Buffer): Promise<void>;
  /** Private bytes. */
  memory(): { server: number; workers: number };
  stop(): Promise<void>;
}

/** Runs `octomatch serve` on a free loopback port. */
export async function serve(indexPath: string): Promise<Served> {
  const child = octomatch('serve', indexPath, '--port', '0', '--json');
  const exit = once(child, 'exit');
  const { url } = JSON.parse(String((await once(child.stdout!, 'data'))[0]));
  const agent = new Agent({ keepAlive: true });
  return {
    async ask(route, values, body) {
      const options = body
        ? { agent, method: 'POST', headers: { 'content-type': 'application/octet-stream' } }
        : { agent };
      const [response] = await once(
        request(`${url}api/${route}?${new URLSearchParams(values)}`, options).end(body),
        'response',
      );
      const chunks: Buffer[] = [];
      await once(
        response.on('data', (chunk: Buffer) => chunks.push(chunk)),
        'end',
      );
      if (response.statusCode !== 200)
        throw new Error(`${route}: ${response.statusCode} ${Buffer.concat(chunks)}`);
    },
    memory() {
      const workers =
        readFileSync(`/proc/${child.pid}/task/${child.pid}/children`, 'utf8').match(/\d+/g) ?? [];
      return {
        server: privateBytes(child.pid!),
        workers: [...workers].reduce((sum, pid) => sum + privateBytes(pid), 0),
      };
    },
    async stop() {
      agent.destroy();
      child.kill();
      await exit;
    },
  };
}
