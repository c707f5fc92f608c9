// A server in a scratch folder, and Chromium on its page. RACKSIM names the program.
import assert from 'node:assert/strict';
import {execFileSync, spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {after} from 'node:test';
import {setTimeout as sleep} from 'node:timers/promises';

import {chromium} from 'playwright-core';

export const small = '{extends: prometheus-32k, duration: 10d, replications: 12}';

let browser;
after(async () => (await browser)?.close());

export async function startServer(context, scenario = small, ...flags) {
  const folder = mkdtempSync(join(tmpdir(), 'racksim-'));
  writeFileSync(join(folder, 'site.yaml'), scenario);
  const child = spawn(process.env.RACKSIM, ['serve', 'site.yaml', '--no-open', ...flags], {
    cwd: folder,
    detached: true,
  });
  context.after(async () => {
    // Or a page would report the loss of its server.
    for (const tab of (await browser)?.contexts() ?? []) await tab.close();
    child.kill();
    rmSync(folder, {recursive: true});
  });
  const [line] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  return {
    link: `${line}`.trim(),
    folder,
    child,
    racksim: (...words) =>
      execFileSync(process.env.RACKSIM, words, {cwd: folder, encoding: 'utf8', stdio: 'pipe'}),
    // Each process that it has started and that still runs, the newest last.
    workers: () =>
      spawnSync('pgrep', ['-s', `${child.pid}`, '-r', 'RSD'], {encoding: 'utf8'})
        .stdout.split('\n')
        .map(Number)
        .filter((id) => id !== 0 && id !== child.pid),
  };
}

export async function eventually(holds) {
  for (let tries = 0; !(await holds()); ++tries) {
    assert.ok(tries < 1200, `never came true: ${holds}`);
    await sleep(50);
  }
}

// The test fails on any console error and on any request to another address.
export async function openPage(
  context,
  link,
  {viewport = {width: 1280, height: 860}, isSound = true} = {},
) {
  browser ??= chromium.launch({
    executablePath: execFileSync('sh', ['-c', 'command -v chromium'], {encoding: 'utf8'}).trim(),
  });
  const page = await (await browser).newPage({viewport});
  page.setDefaultTimeout(60_000);
  const problems = [];
  page.on(
    'console',
    (message) =>
      isSound && ['error', 'warning'].includes(message.type()) && problems.push(message.text()),
  );
  page.on('pageerror', (error) => problems.push(error.stack));
  page.on(
    'request',
    (request) =>
      new URL(request.url()).origin === new URL(link).origin || problems.push(request.url()),
  );
  context.after(() => assert.deepEqual(problems, []));
  await page.goto(link);
  return page;
}

export const control = (page, label) => page.getByLabel(label, {exact: true});
export const press = (page, name) => page.getByRole('button', {name, exact: true}).click();

export async function type(page, label, value) {
  await control(page, label).fill(value);
  await control(page, label).press('Enter');
}

// By figure, the mean and the change from the baseline.
export async function settledFigures(page) {
  await page.locator('body.settled').waitFor();
  const tiles = await page
    .locator('[data-figure]')
    .evaluateAll((all) => all.map(({dataset}) => ({...dataset})));
  return Object.fromEntries(
    tiles.map(({figure, mean, change}) => [
      figure,
      {mean: JSON.parse(mean), change: Number(change)},
    ]),
  );
}

export function assertSameFigures(shown, result) {
  assert.equal(Object.keys(shown).length, 6);
  for (const [figure, {mean}] of Object.entries(shown)) {
    const expected = figure.startsWith('cost.')
      ? result.cost?.[figure.slice(5)]
      : result.metrics[figure];
    assert.equal(mean, expected?.mean ?? null, figure);
  }
}

export async function save(page, server, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, button)]);
  const path = join(server.folder, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}
