// Each job that the page is for, as a user does it.
import assert from 'node:assert/strict';
import {execSync, spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {test} from 'node:test';

import {
  assertSameFigures,
  control,
  eventually,
  openPage,
  press,
  save,
  settledFigures,
  startServer,
  type,
} from './support.js';

const runJson = (server, ...words) =>
  JSON.parse(server.racksim('run', ...words, '--format', 'json'));

// A chart is drawn in the frame after its data has come.
const nextFrame = (page) => page.evaluate(() => new Promise(requestAnimationFrame));

async function chartOf(page, id) {
  await nextFrame(page);
  return page.evaluate((id) => Chart.getChart(id).data.datasets.map(({data}) => data), id);
}

test('the settled figures are those of the exported file and command', async (context) => {
  const server = await startServer(context);
  const page = await openPage(context, server.link);
  assertSameFigures(await settledFigures(page), runJson(server, 'site.yaml'));
  assert.match(await page.locator('#outlook').innerText(), /P5 to P95/);

  await type(page, 'Rent for a GPU-hour', '3');
  await control(page, 'Platform').selectOption('catalina');
  await control(page, 'Recovery design').selectOption('elastic');
  await settledFigures(page);
  await type(page, 'GPUs of the job', '16384');
  await type(page, 'GPU-hours between faults', '30000');
  await page
    .getByLabel(/^Repair time/)
    .first()
    .fill('5d');
  await page.locator('#search').fill('repair crews');
  await page.locator('#found button').first().click();
  await type(page, 'Repair crews', '40');
  const shown = await settledFigures(page);
  assert.ok(shown['cost.per_productive_gpu_hour'].mean > 3);

  await press(page, 'Export');
  const result = runJson(server, await save(page, server, 'Save the scenario'));
  assertSameFigures(shown, result);
  assert.equal(result.scenario.faults.classes.hbm.repair.mean, '5d');
  assert.ok((await page.locator('#scenario').innerText()).split('\n').length < 40);
  const env = {PATH: `${dirname(process.env.RACKSIM)}:${process.env.PATH}`};
  assertSameFigures(
    shown,
    JSON.parse(
      execSync(`${await page.locator('#command').innerText()} --format json`, {env, stdio: 'pipe'}),
    ),
  );
  const report = readFileSync(await save(page, server, 'Save the report'), 'utf8');
  assert.ok(
    report.includes(await page.locator('#answer').innerText()) && !report.includes(server.folder),
  );
  const workbook = readFileSync(await save(page, server, 'Save the workbook'), 'latin1');
  assert.ok(workbook.startsWith('PK') && workbook.slice(-22).startsWith('PK\x05\x06'));
});

test('a slider goes by keyboard over values that fit, and Back undoes', async (context) => {
  const server = await startServer(context);
  const page = await openPage(context, server.link, {viewport: {width: 380, height: 700}});
  const before = await settledFigures(page);
  const slider = control(page, 'Spare GPUs a rack, slider');
  await eventually(() => slider.isEnabled());
  await slider.press('ArrowLeft');
  assert.equal(await control(page, 'Spare GPUs a rack').inputValue(), '4');
  const moved = await settledFigures(page);
  assert.ok(moved.fleet_goodput.mean > before.fleet_goodput.mean);
  assert.deepEqual(await settledFigures(await openPage(context, page.url())), moved);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await page.goBack();
  await eventually(async () => (await control(page, 'Spare GPUs a rack').inputValue()) === '8');
  assert.deepEqual(await settledFigures(page), before);
});

test('an error stands beside its control, and the last answer stays as stale', async (context) => {
  const page = await openPage(context, (await startServer(context)).link);
  await settledFigures(page);
  const answer = await page.locator('#answer').innerText();
  await type(page, 'Spare GPUs a rack', '6');
  await page.locator('body.stale').waitFor();
  const row = page.locator('.control', {has: control(page, 'Spare GPUs a rack')});
  assert.match(await row.getByRole('alert').innerText(), /hosts/);
  assert.equal(await page.locator('#answer').innerText(), answer);
  await press(page, 'Undo Spare GPUs a rack');
  await settledFigures(page);
  assert.equal(await page.getByRole('alert').count(), 0);
});

test('a change from the baseline is the paired one of compare', async (context) => {
  const server = await startServer(context);
  const page = await openPage(context, server.link);
  await settledFigures(page);
  await press(page, 'Pin as the baseline');
  await type(page, 'Time to detect a fault', '5min');
  const {goodput} = await settledFigures(page);
  const compared = JSON.parse(
    server.racksim(
      'compare',
      'site.yaml',
      '--vary',
      'job.recovery.detect=1min,5min',
      '--format',
      'json',
    ),
  );
  assert.equal(goodput.change, compared.differences[0].metrics.goodput.mean);
  assert.match(await page.locator('[data-figure=goodput]').innerText(), /worse/);
});

test('one click opens a curve, and a second a heat map', async (context) => {
  const server = await startServer(context);
  const page = await openPage(context, server.link);
  const {goodput} = await settledFigures(page);
  await press(page, 'Curve of Spare GPUs a rack');
  await page.getByText('The band is').waitFor();
  assert.equal((await chartOf(page, 'curve'))[0][2].y, goodput.mean);

  await press(page, 'Curve of Spare racks');
  await page.getByText('Darker is higher').waitFor();
  await nextFrame(page);
  const [across, down] = await page.evaluate(() =>
    ['x', 'y'].map((id) => Chart.getChart('curve').scales[id].ticks.map(({label}) => label)),
  );
  assert.deepEqual(across, ['0', '4', '8', '12', '16']);
  const point = runJson(
    server,
    'site.yaml',
    '--set',
    'cluster.spares.gpus_per_domain=4',
    '--set',
    `cluster.spares.domains=${down[1]}`,
  );
  assert.equal((await chartOf(page, 'curve'))[1][1].value, point.metrics.goodput.mean);
});

test('the curve of recovery designs has what choosing one gives', async (context) => {
  const page = await openPage(
    context,
    `${(await startServer(context)).link}#set.job.recovery.detect=9min`,
  );
  await press(page, 'Curve of Recovery design');
  await page.getByText('A whisker is').waitFor();
  await control(page, 'Recovery design').selectOption('elastic');
  const {goodput} = await settledFigures(page);
  assert.ok((await chartOf(page, 'curve'))[0].some(({y}) => y === goodput.mean));
  assert.equal(await page.evaluate(() => Chart.getChart('curve').options.showLine), false);
});

test('the floor plays the event log, and can be paused and scrubbed', async (context) => {
  const server = await startServer(context);
  const page = await openPage(context, server.link);
  await press(page, 'The floor');
  const now = () => page.locator('#floor-now').innerText();
  await eventually(async () => /day 1, 01/.test(await now()) || /Last fault/.test(await now()));
  await press(page, 'Pause');

  server.racksim('run', 'site.yaml', '--events', 'events.jsonl');
  const events = readFileSync(join(server.folder, 'events.jsonl'), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse);
  for (const {time} of events
    .filter(({event}) => event === 'replica_out')
    .slice(20, 23)
    .reverse()) {
    const tenths = Math.ceil(time / 360);
    const until = (name) =>
      events.filter((each) => each.event === name && each.time <= 360 * tenths);
    await page.locator('#clock').fill(`${tenths / 10}`);
    const out = until('replica_out').length - until('replica_back').length;
    assert.match(
      await now(),
      RegExp(
        `out: ${out}. .* free: ${until('spares').at(-1).free_domains}. .*: ${until('fault').at(-1).cause} in`,
      ),
    );
  }
});

test('the floor of a million GPUs shows buildings', async (context) => {
  const server = await startServer(
    context,
    '{extends: prometheus-1m, duration: 2d, replications: 2}',
  );
  const page = await openPage(context, `${server.link}#view=floor`);
  await page.getByText("Each bar has a building's racks").waitFor();
  await page.getByText('Last fault').waitFor();
});

test('a dropped log is read, forecast, and becomes the fault model', async (context) => {
  const server = await startServer(context);
  server.racksim(
    'run',
    'site.yaml',
    '--set=job.gpus=4096',
    '--set=duration=200d',
    '--outages=log.csv',
  );
  const text = readFileSync(join(server.folder, 'log.csv'), 'utf8').replaceAll(
    ',hbm',
    ',<img src=x>',
  );
  const page = await openPage(context, server.link);
  const before = await settledFigures(page);
  const dataTransfer = await page.evaluateHandle((text) => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([text], 'ours.csv'));
    return dropped;
  }, text);
  await page.dispatchEvent('main', 'drop', {dataTransfer});
  await page.locator('#reading').getByText('<img src=x>').waitFor();
  await type(page, 'Hosts in the logged fleet', '1188');
  await type(page, 'GPUs in each', '4');
  const {spares} = JSON.parse(
    server.racksim('forecast', 'log.csv', '--hosts=1188', '--gpus-per-host=4', '--format=json'),
  );
  await page.locator('#forecast h2').getByText(`${spares} spare`).waitFor();

  await press(page, 'Use it as the fault model');
  const shown = await settledFigures(page);
  assert.notEqual(shown.goodput.mean, before.goodput.mean);
  await press(page, 'Export');
  await save(page, server, 'Save the fault model that it extends');
  assertSameFigures(shown, runJson(server, await save(page, server, 'Save the scenario')));
});

test('another built-in scenario or a file is a start, and its text stays text', async (context) => {
  const page = await openPage(context, (await startServer(context)).link);
  await settledFigures(page);
  await control(page, 'Start from').selectOption('llama3-16k');
  await page.locator('#answer').getByText('llama3-16k').waitFor();
  const open = (text) =>
    page
      .locator('#file')
      .setInputFiles({name: 'own.yaml', mimeType: 'text/yaml', buffer: Buffer.from(text)});
  await open('{name: <b>ours</b>, duration: 1d, job: {gpus: 64}}');
  await page.locator('#answer').getByText('<b>ours</b>').waitFor();
  await open('extends: site.yaml');
  await page.locator('#trouble').getByText('the page reads no other file').waitFor();
});

test('after 200 quick moves the answer is that of the last, and no worker is left', async (context) => {
  const server = await startServer(context);
  const page = await openPage(context, server.link);
  await settledFigures(page);
  const slider = control(page, 'Time to detect a fault, slider');
  await eventually(() => slider.isEnabled());
  await slider.focus();
  for (let move = 0; move < 200; ++move)
    await page.keyboard.press(move % 7 < 4 ? 'ArrowRight' : 'ArrowLeft');
  const last = await control(page, 'Time to detect a fault').inputValue();
  assertSameFigures(
    await settledFigures(page),
    runJson(server, 'site.yaml', `--set=job.recovery.detect=${last}`),
  );
  await eventually(() => server.workers().length === 0 && page.url().endsWith(`=${last}`));
});

test('a killed worker, a closed tab and a second tab leave the server sound', async (context) => {
  const server = await startServer(context);
  const long = `${server.link}#set.replications=20000`;
  const page = await openPage(context, long, {isSound: false});
  await page.getByText(/^\d{3,} of 20000/).waitFor();
  const second = await openPage(context, server.link);
  assertSameFigures(await settledFigures(second), runJson(server, 'site.yaml'));
  await second.close();

  await eventually(async () => {
    spawnSync('kill', ['-KILL', `${server.workers().at(-1)}`]);
    return page.getByText('a worker was ended by signal 9').isVisible();
  });
  await press(page, 'Try again');
  await page.getByText(/of 20000 replications/).waitFor();
  await page.close();
  await eventually(() => server.workers().length === 0);

  const third = await openPage(context, server.link, {isSound: false});
  await settledFigures(third);
  server.child.kill('SIGINT');
  await third.getByText('The server is gone').waitFor();
});
