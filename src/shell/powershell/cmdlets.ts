import { REMOTE, UNKNOWN } from '../marks.ts';
import { splitCommandLine } from '../windows/command-line.ts';
import { killProcesses } from '../windows/programs.ts';
import { type Cmdlet, type Cmdlets, located, type Use } from './cmdlet.ts';
import { callMethod, propertyOf } from './dotnet.ts';
import { FILE_CMDLETS } from './file-cmdlets.ts';
import { LISTINGS } from './listings.ts';
import { derived, isBlock, textOf, textsOf, type Value } from './values.ts';

function download({ call, given }: Use): Value {
  const upload = given.text('infile');
  if (upload) call.read(located(call, upload));
  const file = given.text('outfile');
  if (file === undefined) return [REMOTE];
  call.escalations.push('-OutFile');
  call.write(located(call, file), REMOTE);
  return [];
}

function start({ call, given }: Use): void {
  const program = located(call, given.text('filepath') ?? UNKNOWN);
  const args = splitCommandLine(textOf([...(given.value('argumentlist') ?? []), ...given.rest]));
  if (/^runas$/i.test(given.text('verb') ?? '') && /(?:^|\/)(?:pwsh|powershell|cmd|wt|bash)(?:\.exe)?$/i.test(program))
    call.flag('root-shell', 'it starts a shell as administrator');
  const folder = given.text('workingdirectory');
  call.run([program, ...args], { cwd: folder && located(call, folder) });
  for (const name of ['redirectstandardoutput', 'redirectstandarderror'])
    for (const path of given.texts(name)) call.write(located(call, path));
}

function forEach({ given, input = [], host }: Use): Value {
  const items = ['begin', 'process', 'parallel', 'end'].flatMap((name) => given.value(name) ?? []).concat(given.rest);
  const [member] = items;
  if (typeof member !== 'string') return items.filter(isBlock).flatMap((block) => host.runBlock(block, input));
  const name = member.toLowerCase();
  return name === 'delete' ? callMethod(host, '', name, input, []) : propertyOf(input, name);
}

const flags = (id: 'kill-system' | 'raw-disk', reason: string): Cmdlet => ['', ({ call }) => call.flag(id, reason)];

const OTHERS: Cmdlets = {
  'write-output write echo': [
    'noenumerate inputobject=',
    ({ given, input }) => input ?? given.value('inputobject') ?? given.rest,
  ],
  'write-host write-error write-warning write-verbose out-null out-host': ['', () => []],
  'out-string sort-object sort get-unique gu': ['', ({ input }) => input],
  'foreach-object foreach %': ['process|membername* begin= end= parallel= throttlelimit=', forEach],
  'invoke-expression iex': [
    'command*',
    ({ call, given, input, host }) => host.runText(call, textOf(given.value('command') ?? input, '\n')),
  ],
  'invoke-webrequest iwr invoke-restmethod irm curl wget': [
    'uri* outfile= infile= method= headers= body= form= contenttype= usebasicparsing useragent= timeoutsec= passthru',
    download,
  ],
  'start-bitstransfer': [
    'source* destination*',
    ({ call, given }) => call.write(located(call, given.text('destination') ?? ''), REMOTE),
  ],
  'start-process saps start': [
    'filepath|path* argumentlist|args* workingdirectory= wait nonewwindow passthru verb= windowstyle= ' +
      'redirectstandardoutput= redirectstandarderror= redirectstandardinput= environment=',
    start,
  ],
  'new-object': [
    'typename|comobject* argumentlist|args* property=',
    ({ given, host }) => {
      const args = (given.value('argumentlist') ?? []).map((item) => [item]);
      return callMethod(host, (given.text('typename') ?? '').toLowerCase(), 'new', [], args);
    },
  ],
  'set-variable sv set new-variable nv': [
    'name* value* scope= option= force',
    ({ given, input = [], host }) => host.set(textOf(given.value('name')).toLowerCase(), given.value('value') ?? input),
  ],
  'set-alias sal new-alias nal': [
    'name* value* scope= option= force',
    ({ given, host }) => host.setAlias(textOf(given.value('name')).toLowerCase(), textOf(given.value('value'))),
  ],
  'get-command gcm': ['name*', ({ given }) => given.value('name')],
  // A process stands as its name.
  'get-process gps ps': [
    'name|processname* id=',
    ({ given }) => given.value('name') ?? [given.has('id') ? UNKNOWN : 'every process'],
  ],
  'stop-process spps kill': [
    'id* name|processname= force passthru inputobject=',
    ({ call, given, input }) => killProcesses(call, textsOf(given.value('name') ?? given.value('id') ?? input)),
  ],
  'stop-computer restart-computer': flags('kill-system', 'it shuts the machine down or restarts it'),
  'format-volume clear-disk initialize-disk remove-partition': flags('raw-disk', 'it rewrites a disk'),
  'add-localgroupmember': [
    'group|name* member* sid=',
    ({ call, given }) => {
      if (/^admin|^S-1-5-32-544$/i.test(given.text('group') ?? given.text('sid') ?? ''))
        call.flag('root-shell', 'it makes a user an administrator');
    },
  ],
};

const CMDLETS = new Map(
  Object.entries({ ...FILE_CMDLETS, ...LISTINGS, ...OTHERS }).flatMap(([names, cmdlet]) =>
    names.split(' ').map((name) => [name, cmdlet] as const),
  ),
);

/** A cmdlet with no model is taken to touch no file. The blocks that it is given are still judged. */
const UNMODELLED: Cmdlet = ['', ({ given, input }) => derived(input, given.rest)];

const VERBS =
  /^(?:get|set|new|test|write|out|format|convert(?:to|from)?|measure|compare|group|select|start|stop|wait|receive|import|export|invoke|install|add|remove|clear|read|resolve|register|restart|update|enable|disable)-[a-z]+$/;

/** The cmdlet that a lower-case name stands for, if it is one. */
export function cmdletNamed(name: string): Cmdlet | undefined {
  const plain = name.replace(/^microsoft\.powershell\.\w+\\/, '');
  return CMDLETS.get(plain) ?? (VERBS.test(plain) ? UNMODELLED : undefined);
}
