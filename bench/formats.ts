// Times the readers, by extension. Takes a collection's folder, or a number of triangles for a generated sheet:
//   node dist/bench/formats.js path/to/psb
//   node dist/bench/formats.js 10000000
import { createWriteStream, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { OctomatchError } from '../engine/errors.js';
import { isModelName, readMesh, readModelFile, sideFilesOf } from '../engine/formats/index.js';
import { createRandom } from '../engine/random.js';

const COLUMNS = 1000;

/** Rows of a rough sheet, each with one more point than it has cells. */
function* sheetRows(triangles: number): Generator<number[][]> {
  const random = createRandom(1);
  for (let y = 0; y <= Math.ceil(triangles / (2 * COLUMNS)); y++) {
    yield Array.from({ length: COLUMNS + 1 }, (_, x) => [x + random() / 2, y + random() / 2, random()]);
  }
}

/** The triangles between two rows of points, as places in the two rows joined. */
const BAND = Array.from({ length: COLUMNS }, (_, x) => [
  [x, x + 1, x + COLUMNS + 1],
  [x + 1, x + COLUMNS + 2, x + COLUMNS + 1],
]).flat();

function* objSheet(triangles: number): Generator<string> {
  let before = -COLUMNS;
  for (const row of sheetRows(triangles)) {
    yield row.map((point) => `v ${point.map((value) => value.toFixed(9)).join(' ')}\nvn 0 0 1\n`).join('');
    if (before > 0) yield BAND.map((face) => `f ${face.map((i) => `${before + i}//1`).join(' ')}\n`).join('');
    before += row.length;
  }
}

function* stlSheet(triangles: number): Generator<Buffer> {
  const header = Buffer.alloc(84);
  header.writeUInt32LE(Math.ceil(triangles / BAND.length) * BAND.length, 80);
  yield header;
  let last: number[][] | undefined;
  for (const row of sheetRows(triangles)) {
    if (last) {
      const points = [...last, ...row];
      const band = Buffer.alloc(50 * BAND.length);
      BAND.forEach((face, i) =>
        face.forEach((point, corner) =>
          points[point].forEach((value, axis) =>
            band.writeFloatLE(value, 50 * i + 12 * (corner + 1) + 4 * axis),
          ),
        ),
      );
      yield band;
    }
    last = row;
  }
}

async function timeFolder(folder: string): Promise<void> {
  const totals: Record<
    string,
    Record<'files' | 'refused' | 'bytes' | 'triangles' | 'cpuMs' | 'wallMs', number>
  > = {};
  for (const name of readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter(isModelName).sort()) {
    const path = join(folder, name);
    const total = (totals[extname(name).toLowerCase()] ??= {
      files: 0,
      refused: 0,
      bytes: 0,
      triangles: 0,
      cpuMs: 0,
      wallMs: 0,
    });
    const [cpu, start] = [process.cpuUsage(), performance.now()];
    try {
      const bytes = await readModelFile(path);
      total.bytes += bytes.length;
      total.triangles +=
        (await readMesh(bytes, name, { sideFile: sideFilesOf(path, folder) })).indices.length / 3;
    } catch (error) {
      if (!(error instanceof OctomatchError)) throw error;
      total.refused++;
    }
    const { user, system } = process.cpuUsage(cpu);
    total.files++;
    total.cpuMs += (user + system) / 1000;
    total.wallMs += performance.now() - start;
  }
  for (const total of Object.values(totals))
    [total.cpuMs, total.wallMs] = [total.cpuMs, total.wallMs].map(Math.round);
  console.table(totals);
  console.log(`Peak memory: ${Math.round(process.resourceUsage().maxRSS / 1024)} MiB`);
}

const [argument] = process.argv.slice(2);
if (!argument) {
  console.error('Usage: node dist/bench/formats.js <folder | triangles>');
  process.exitCode = 2;
} else if (/^\d+$/.test(argument)) {
  const folder = mkdtempSync(join(tmpdir(), 'octomatch-formats-'));
  try {
    await pipeline(objSheet(Number(argument)), createWriteStream(join(folder, 'sheet.obj')));
    await pipeline(stlSheet(Number(argument)), createWriteStream(join(folder, 'sheet.stl')));
    await timeFolder(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
} else {
  await timeFolder(argument);
}
