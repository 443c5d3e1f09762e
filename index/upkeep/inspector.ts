// What the process that `inspectApart` starts runs.
import { OctomatchError } from '../../engine/errors.js';
import type { Message } from './inspect-apart.js';
import { inspect } from './inspect.js';

const send = (message: Message): void => void process.send!(message);

try {
  send({ findings: await inspect(process.argv[2], { onProgress: (progress) => send({ progress }) }) });
} catch (error) {
  const code = error instanceof OctomatchError ? error.code : 'WORKER_FAILED';
  send({
    fault: {
      code,
      message: code === 'WORKER_FAILED' ? `the check failed: ${error}` : (error as Error).message,
    },
  });
}
