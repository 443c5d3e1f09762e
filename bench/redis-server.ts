import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** A `redis-server` of one's own on loopback. It saves nothing, so a restart empties it. */
export class RedisServer {
  private readonly password: string;
  private port: number | undefined;
  private child: ChildProcess | undefined;

  constructor(password: string = 'only-for-this-run') {
    this.password = password;
  }

  get url(): string {
    return `redis://:${this.password}@127.0.0.1:${this.port}`;
  }

  async start(): Promise<this> {
    this.port ??= await freePort();
    const settings = { bind: '127.0.0.1', port: this.port, requirepass: this.password, save: '' };
    const words = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const child = (this.child = spawn('redis-server', words));
    await new Promise((resolve, reject) => {
      let log = '';
      child.stdout.on('data', (text) => (log += text).includes('Ready to accept') && resolve(log));
      child.on('error', reject).on('exit', () => reject(new Error(`redis-server ended: ${log}`)));
    });
    return this;
  }

  async kill(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    if (child?.kill('SIGKILL')) await once(child, 'exit');
  }
}
