// What the server does not take, from any program that can reach its port.
import assert from 'node:assert/strict';
import {once} from 'node:events';
import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {request} from 'node:http';
import {join} from 'node:path';
import {text} from 'node:stream/consumers';
import {test} from 'node:test';

import {small, startServer} from './support.js';

// Without a body, a POST sends its headers and no more.
async function send(link, headers = {}, method = 'GET', body = undefined) {
  const sent = request(link, {method, headers});
  if (method === 'POST' && body === undefined) sent.flushHeaders();
  else sent.end(body);
  const [response] = await once(sent, 'response');
  const outcome = {status: response.statusCode, text: await text(response)};
  sent.destroy();
  return outcome;
}

async function lastLine(server, path, body) {
  const reply = await send(server.link + path, {}, 'POST', body);
  return JSON.parse(reply.text.trim().split('\n').at(-1));
}

const answerTo = (server, design) =>
  lastLine(server, 'answer', JSON.stringify({design, baseline: null, added: []}));

test('it listens on loopback, and needs its token, its Host and its Origin', async (context) => {
  const {link} = await startServer(context);
  const {origin, port} = new URL(link);
  const listening = RegExp(`(\\w+):${Number(port).toString(16).padStart(4, '0')} \\S+ 0A`, 'i');
  assert.equal(readFileSync('/proc/net/tcp', 'utf8').match(listening)[1], '0100007F');
  assert.equal((await send(link)).status, 200);
  assert.equal((await send(link, {Origin: origin})).status, 200);
  for (const [address, headers, reason] of [
    [`${origin}/`, {}, /token/],
    [`${origin}/main.js`, {}, /token/],
    [`${origin}/${'0'.repeat(32)}/`, {}, /token/],
    [link, {Host: `example.org:${port}`}, /Host/],
    [link, {Origin: 'https://example.org'}, /Origin/],
    [link, {Origin: 'null'}, /Origin/],
  ]) {
    const {status, text} = await send(address, headers);
    assert.equal(status, 403);
    assert.match(text, reason);
  }
});

test('a request reads no other file, and writes none', async (context) => {
  const server = await startServer(context);
  writeFileSync(join(server.folder, 'other.yaml'), small);
  for (const design of [
    {from: 'other.yaml'},
    {from: join(server.folder, 'other.yaml')},
    {from: 'a.yaml', file: 'extends: [prometheus-32k, other.yaml]'},
    {model: 'extends: ./other.yaml'},
    {changes: [['extends', 'other.yaml']]},
  ])
    assert.match((await answerTo(server, design)).refusal, /reads no other file|cannot change it/);
  const log = 'host,start,end\na,2027-01-01,2027-01-02\n';
  assert.match((await lastLine(server, 'log?--timezone=Europe/../UTC', log)).refusal, /--timezone/);
  assert.ok((await lastLine(server, 'log?--output=written.yaml&TRACE=other.yaml', log)).reading);
  assert.deepEqual(readdirSync(server.folder).sort(), ['other.yaml', 'site.yaml']);
});

test('what is over a limit is refused before any work', async (context) => {
  const server = await startServer(context);
  const upload = (headers) => send(`${server.link}log`, headers, 'POST');
  assert.equal((await upload({'Content-Length': 33 << 20})).status, 413);
  assert.equal((await upload({'Transfer-Encoding': 'chunked'})).status, 411);
  assert.equal((await upload({'Content-Length': 9, 'Content-Encoding': 'gzip'})).status, 411);
  const changes = [
    ['replications', '100000'],
    ['duration', '100y'],
  ];
  assert.match((await answerTo(server, {changes})).refusal, /--max-events/);
  assert.ok((await lastLine(server, 'answer', 'no JSON')).failure);
  assert.ok((await answerTo(server, {})).figures.isSettled);
});

test('a port that is taken is an error', async (context) => {
  const server = await startServer(context);
  const second = () => server.racksim('serve', '--no-open', '--port', new URL(server.link).port);
  assert.throws(second, {status: 2, stderr: /--port: this port is taken/});
});
