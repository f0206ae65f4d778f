import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readDecisions } from '../../src/anchor/decision-log.ts';
import { parseConfig } from '../../src/core/policy/config/parse.ts';
import { parseHostRule } from '../../src/core/policy/config/sandbox.ts';
import { isLocalAddress, remoteOnly } from '../../src/sandbox/network/dial.ts';
import { isListed, parseAddress } from '../../src/sandbox/network/hosts.ts';
import { CONFIG } from '../support/repo.js';
import { PEOPLE, USER, workplaces } from './workplace.js';

const workplace = workplaces();

/** A server on loopback that answers with what it was sent. `seen` lists its connections. */
async function startServer() {
  const server = createServer(async (request, response) => {
    response.end(`served ${request.method} ${request.url} ${Buffer.concat(await request.toArray())}\n`);
  });
  const seen = [];
  server.on('connection', (socket) => seen.push(socket)).listen(0, '127.0.0.1');
  onTestFinished(() => server.close());
  await once(server, 'listening');
  return { server, seen, address: `127.0.0.1:${server.address().port}` };
}

// Clients skip the proxy for loopback unless they are told otherwise.
const viaProxy = (address) => `curl -sS --noproxy '' http://${address}/plain`;
const viaTunnel = (address) => `curl -sS --noproxy '' --proxytunnel http://${address}/tunnel`;
const direct = (address) => `curl -sS --noproxy '*' http://${address}/direct`;

async function outputOf(repo, commands, flags, env) {
  const running = repo.startSandboxed(commands.join('; '), flags, env);
  await running.ended;
  return running.output;
}

describe.each(PEOPLE)('as $name', (person) => {
  test('by default a listed host passes, and with nobody to ask any other is refused and logged', async () => {
    const [listed, other] = [await startServer(), await startServer()];
    const repo = workplace(person, { config: `sandbox: {allow_hosts: ["${listed.address}"]}\n` });
    repo.write({ '.git/ruleseal/current': '' });
    const commands = [viaProxy, viaTunnel, direct].flatMap((way) => [way(listed.address), way(other.address)]);
    const output = await outputOf(repo, [...commands, `${viaProxy(listed.address)} -d body`]);
    for (const line of ['GET /plain', 'GET /tunnel', 'GET /direct', 'POST /plain body']) expect(output).toContain(line);
    expect(output).toContain(`ruleseal refused the connection to ${other.address}`);
    expect(output).toContain('403');
    expect(other.seen).toEqual([]);
    expect(readDecisions(repo.path('.git'))).toMatchObject([{ subject: other.address, outcome: 'denied' }]);
  });

  test('restricted reaches nothing, and unrestricted all, also by its old name', async () => {
    const { address, seen } = await startServer();
    const repo = workplace(person, { config: `sandbox: {network: restricted, allow_hosts: ["${address}"]}\n` });
    expect(await outputOf(repo, [direct(address), viaProxy(address)])).toMatch(/(Failed to connect[\s\S]*){2}/);
    expect(seen).toEqual([]);
    for (const mode of ['unrestricted', 'enabled']) {
      expect(await outputOf(repo, [direct(address)], ['--network', mode])).toContain('served');
    }
  });

  test('a person is asked once for each port, while an agent owns the terminal', async () => {
    const [wanted, unwanted] = [await startServer(), await startServer()];
    const repo = workplace(person).write({
      'agent.sh': `stty raw -echo
        modes=$(stty -g)
        cat </dev/tty >keys &
        ${viaProxy(wanted.address)}; ${viaTunnel(wanted.address)}
        ${viaProxy(unwanted.address)}; ${viaProxy(unwanted.address)}
        test "$modes" = "$(stty -g)" && echo "modes as before"`,
    });
    const terminal = await repo.openTerminal();
    onTestFinished(() => terminal.child.kill('SIGKILL'));
    terminal.type('$RUN -- sh agent.sh; exit\n');
    const [, code] = await terminal.expect(new RegExp(`connect to ${wanted.address}\\.\\s+Type (\\d+) .*: `));
    expect(wanted.seen).toEqual([]);
    terminal.type(`${code}\r`);
    await terminal.expect(/served GET \/plain[\s\S]*served GET \/tunnel/);
    await terminal.expect(new RegExp(`connect to ${unwanted.address}\\.\\s+Type .*: `));
    terminal.type('y\r');
    await terminal.ended;
    expect(terminal.output).toContain('modes as before');
    expect(terminal.output.match(/Type \d+/g)).toHaveLength(2);
    expect(unwanted.seen).toEqual([]);
    expect(repo.read('keys')).toBe('');
  });
});

test('each listed port on loopback is open from the command’s first moment, over IPv6 too', async () => {
  const [first, second] = [(await startServer()).address, (await startServer()).address];
  const flags = [first, second, `[::1]:${first.split(':')[1]}`].flatMap((host) => ['--allow-host', host]);
  const output = await outputOf(workplace(USER), ['cat /proc/net/tcp6', direct(first), direct(second)], flags);
  expect(output.match(/served GET/g)).toHaveLength(2);
  const port = Number(first.split(':')[1]).toString(16).toUpperCase().padStart(4, '0');
  // A kernel without IPv6 has no such table, and the run goes on without that address.
  expect(output).toMatch(
    existsSync('/proc/net/tcp6') ? new RegExp(`0{24}01000000:${port} 0+:0000 0A`) : /No such file/,
  );
});

test('a shell in the sandbox keeps its jobs through a question, and a background job asks nobody', async () => {
  const { address } = await startServer();
  const terminal = await workplace(USER).openTerminal();
  onTestFinished(() => terminal.child.kill('SIGKILL'));
  terminal.type(`$RUN -- ${viaProxy(address)} </dev/null & wait; echo "waited $?"\n`);
  await terminal.expect(/ruleseal refused[\s\S]*waited 0/);
  terminal.type('$RUN -- env PS1="inner$$ " bash --norc -i\n');
  await terminal.expect(/inner\d+ /);
  terminal.type(`${viaProxy(address)}\n`);
  terminal.type(`${(await terminal.expect(/Type (\d+) .*: /))[1]}\r`);
  await terminal.expect(/served[\s\S]*inner\d+ /);
  terminal.type('exit 5\n');
  await terminal.expect(/outer> /);
  terminal.type('exit $?\n');
  expect((await terminal.ended).status).toBe(5);
  expect(terminal.output).not.toContain('Stopped');
});

test('the proxy goes through the machine’s own, and survives nonsense', async () => {
  const [target, upstream] = [await startServer(), await startServer()];
  const asked = [];
  upstream.server.on('connect', ({ url, headers }, client) => {
    asked.push([url, headers['proxy-authorization']]);
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    client.pipe(connect(target.server.address().port, '127.0.0.1')).pipe(client);
  });
  // A name for loopback that the proxy doesn't take for one.
  const name = target.address.replace('127.0.0.1', 'app.localhost');
  const nonsense = [
    'curl -s --noproxy "*" "$http_proxy/"',
    'curl -s --noproxy "*" -X CONNECT --request-target "a b" "$http_proxy"',
  ];
  const env = { https_proxy: `http://me:word@${upstream.address}` };
  const output = await outputOf(workplace(USER), [...nonsense, viaTunnel(name)], ['--allow-host', name], env);
  expect(output).toMatch(/names no host and port[\s\S]*served GET \/tunnel/);
  expect(asked).toEqual([[name, `Basic ${btoa('me:word')}`]]);
});

test('a rule covers its own host and ports, in any spelling, and no others', () => {
  const rules = ['Example.com', '*.example.org', 'localhost:8080', '[::1]:9'].map(parseHostRule);
  const passes = (text) => isListed(parseAddress(text), rules);
  const listed = ['example.com:443', 'EXAMPLE.com.:80', 'a.b.example.org:443', 'localhost:8080', '[0::1]:9'];
  const others = ['example.com:22', 'a.example.com:443', 'example.org:443', 'badexample.org:443', 'localhost:80'];
  expect([...listed, ...others].filter(passes)).toEqual(listed);
  for (const text of ['example.com', '*.example.org:443', 'a@example.com:443', 'a\x1b.com:1', 'a:0', 'a:65536']) {
    expect(parseAddress(text), text).toBeNull();
  }
  for (const text of ['https://example.com', 'example.com/path', '*', '*.com', 'a.*.com']) {
    const config = Buffer.from(`${CONFIG}sandbox: {allow_hosts: ["${text}"]}\n`);
    expect(() => parseConfig(config, '.ruleseal/config.yaml'), text).toThrow(/allow_hosts.*must be a host/);
  }
});

test('an allowed name cannot be pointed at this machine', async () => {
  const local = ['127.0.0.1', '0.0.0.0', '169.254.0.1', '::1', '::ffff:127.0.0.1', 'fe80::1'];
  expect([...local, '203.0.113.7', '2001:db8::7'].filter(isLocalAddress)).toEqual(local);
  const { server, seen } = await startServer();
  const lookup = remoteOnly((_name, _options, done) => done(null, [{ address: '127.0.0.1', family: 4 }]));
  const [error] = await once(connect({ host: 'app.localhost', port: server.address().port, lookup }), 'error');
  expect(error.message).toContain('resolves to a local address');
  expect(seen).toEqual([]);
});
