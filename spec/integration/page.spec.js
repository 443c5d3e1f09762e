import { existsSync, rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import test from 'ava';
import { decode } from 'fast-png';
import { ShapeIndex } from 'octomatch';
import { chromium } from 'playwright-core';
import { toObj } from '../helpers/mesh-files.js';
import { box, lPrism, nut, randomShape, rod, rotate, scale } from '../helpers/meshes.js';
import { collection, serve } from '../server/served.js';

const MARKUP = '<img src=x onerror=alert(1)>';
const FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
];

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);
if (!executablePath) throw new Error('these tests need chromium on the PATH');
const browser = await chromium.launch({ executablePath, args: FLAGS });

const { indexPath, idOf } = await collection({
  'angle.obj': lPrism(),
  'box.stl': box(1, 2, 3),
  'gone.stl': randomShape(1),
  'nut.stl': nut(),
  'rod.stl': rod(),
  'turned-box.stl': rotate(box(1, 2, 3)),
  [`${MARKUP}.stl`]: randomShape(2),
});
rmSync(idOf('gone.stl'));
const index = await ShapeIndex.open(indexPath);
await index.setMetadata(idOf(`${MARKUP}.stl`), { note: MARKUP });
await index.close();
test.after.always(() => browser.close());

/** Opens the page. The test fails if a script does, or if anything is asked of another server. */
async function open(t, query = {}, options = {}) {
  const { url } = await serve(t, indexPath, options);
  const page = await browser.newPage();
  t.teardown(() => page.close());
  page.setDefaultTimeout(60_000);
  page.on('pageerror', (error) => t.fail(error.stack));
  page.on('request', (request) => request.url().startsWith(url) || t.fail(request.url()));
  await page.goto(`${url}?${new URLSearchParams(query)}`);
  return page;
}

async function drop(page, name, text) {
  await page.locator('.card').first().waitFor();
  await page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, text],
  );
}

const until = (page, selector, count) =>
  page.waitForFunction(
    ([selector, count]) => document.querySelectorAll(selector).length === count,
    [selector, count],
  );
const names = (page) => page.locator('.card .name').allTextContents();

async function colouredPixels(canvas) {
  const { data, channels } = decode(await canvas.screenshot());
  return data.filter((red, i) => i % channels === 0 && Math.abs(red - data[i + 2]) > 40).length;
}

test.serial('a dropped file shows its matches, and each opens a comparison', async (t) => {
  const page = await open(t);
  await drop(page, 'mine.obj', String(toObj(scale(lPrism(), [1.1, 1, 1]))));
  await until(page, '.distance', 7);
  t.is((await names(page))[0], 'angle.obj');
  await page.locator('.card .picture.loaded').first().waitFor();
  t.is(
    await page.locator('.card', { hasText: 'gone.stl' }).getByText('No preview').textContent(),
    'No preview',
  );
  const distance = await page.locator('.distance').first().textContent();

  await page.getByRole('link', { name: 'Compare with angle.obj' }).click();
  await until(page, 'canvas', 2);
  t.is(await page.locator('.total').textContent(), distance);
  for (const canvas of await page.locator('canvas').all()) t.true((await colouredPixels(canvas)) > 1000);

  await page.getByLabel('Parts matched').fill('3');
  await until(page, '.pairs .dropped', 5);

  const second = page.locator('canvas').last();
  const before = await second.screenshot();
  await page.locator('canvas').first().press('ArrowLeft');
  t.false(before.equals(await second.screenshot()));
});

test.serial('a search can be made by keyboard alone, and its address shared', async (t) => {
  const page = await open(t);
  await until(page, '.card', 7);
  await page.keyboard.type('/box.stl');
  await until(page, '.card', 2);
  for (const key of ['Enter', 'ArrowRight', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('heading', { name: 'Shapes like turned-box.stl' }).waitFor();
  await page.getByLabel('Path').fill('{nut,box}.stl');
  await until(page, '.distance', 2);

  await page.reload();
  await until(page, '.distance', 2);
  t.deepEqual(await names(page), ['box.stl', 'nut.stl']);
  await page.goBack();
  await page.getByRole('heading', { name: 'Names with “box.stl”' }).waitFor();
});

test.serial('names and metadata appear as text', async (t) => {
  const page = await open(t, { id: idOf(`${MARKUP}.stl`) });
  t.is(await page.locator('h1').textContent(), `Shapes like ${MARKUP}.stl`);
  t.is(await page.locator('.facts dd').last().textContent(), MARKUP);
});

test.serial('a broken file is refused with its cause', async (t) => {
  const page = await open(t);
  await drop(page, 'notes.txt', 'no model');
  t.regex(await page.getByRole('alert').textContent(), /notes\.txt: the extension .* is not supported/);
});

test.serial('duplicates are shown in groups, each member with its verdict', async (t) => {
  const page = await open(t, { view: 'duplicates' });
  await until(page, '.group', 1);
  t.deepEqual((await names(page)).sort(), ['box.stl', 'turned-box.stl']);
  t.deepEqual(await page.locator('.badge').allTextContents(), ['Keep', 'Identical']);
});

test.serial('a private index asks for its token, and then shows pictures', async (t) => {
  const token = 'a-secret-for-the-tests';
  const page = await open(t, {}, { token });
  await page.getByLabel('Token').fill('wrong');
  await page.keyboard.press('Enter');
  await page.getByText('That is not the token.').waitFor();
  await page.getByLabel('Token').fill(token);
  await page.keyboard.press('Enter');
  await until(page, '.picture.loaded', 6);
  t.false(page.url().includes(token));
});
