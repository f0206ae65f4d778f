import type { Colours } from '../../base/colour.ts';
import { count, visible } from '../../base/text.ts';
import type { Audit } from '../../doctor/audit/audit.ts';
import type { AuditedRule, Layer, Probe } from '../../doctor/audit/enforcement.ts';

const STATUSES = {
  enforced: ['enforced', 'green'],
  partial: ['in part', 'yellow'],
  'not-set-up': ['not set up', 'yellow'],
  enforceable: ['enforceable', 'yellow'],
  judgement: ['judgement', 'dim'],
} as const;
const labelOf = ({ status, score }: AuditedRule) => STATUSES[status === 'prose-only' ? score : status];
const STATUS_WIDTH = 12;
const VERBS = { command: 'running', write: 'writing', read: 'reading', secret: 'committing' };
const SCRIPTS_TITLE = 'Unprotected scripts that hooks and MCP servers launch';

function layerNames({ layers, guard }: Probe, active: readonly Layer[]): string {
  const names = layers.map((layer) => {
    const name = layer.replace('-', ' ');
    if (layer === 'sandbox') return `${name} (under run)`;
    if (!active.includes(layer)) return `${name} (not set up)`;
    return layer === 'tool-guard' && guard === 'asks' ? `${name} (asks)` : name;
  });
  return names.join(', ') || 'nothing stops it';
}

function evidence(
  { probes, checks }: AuditedRule,
  active: readonly Layer[],
  quote: (text: string) => string,
): string[] {
  const tried = probes.map((probe) => {
    const what = probe.kind === 'secret' ? probe.text : quote(probe.text);
    return `${VERBS[probe.kind]} ${what}: ${layerNames(probe, active)}`;
  });
  return [...tried, ...checks.map(({ path, reminder }) => `check ${quote(path)}${reminder ? ' (a reminder)' : ''}`)];
}

function summary({ rules, runtimes }: Audit): string {
  const [enforced, enforceable, judgement] = ['enforced', 'enforceable', 'judgement'].map(
    (score) => rules.filter((rule) => rule.score === score).length,
  );
  const partly = rules.filter(({ score, status }) => score === 'judgement' && status === 'partial').length;
  const left = `${judgement} left to judgement${partly > 0 ? ` (${partly} of those enforced in part)` : ''}`;
  const scores = rules.length > 0 ? `: ${enforced} enforced, ${enforceable} enforceable, ${left}` : '';
  const next = rules.some(({ suggestions }) => suggestions.length > 0)
    ? ' Run `ruleseal enforce` to add the suggested checks.'
    : '';
  const guard = runtimes.length > 0 ? `is set up for ${runtimes.join(', ')}` : 'is not set up for any agent';
  return `${count(rules.length, 'rule')}${scores}. The tool guard ${guard}.${next}`;
}

export function auditText(audit: Audit, colours: Colours): string {
  const lines: string[] = [];
  const below = (text: string): string => `  ${' '.repeat(STATUS_WIDTH)}${visible(text)}`;
  audit.rules.forEach((rule, index) => {
    if (rule.file !== audit.rules[index - 1]?.file) lines.push('', colours.bold(visible(rule.file)));
    const [label, colour] = labelOf(rule);
    lines.push(
      `  ${colours[colour](label.padEnd(STATUS_WIDTH))}${visible(rule.text)} ${colours.dim(`(line ${rule.line})`)}`,
      ...evidence(rule, audit.layers, (text) => `\`${text}\``).map((line) => colours.dim(below(line))),
      ...rule.suggestions.map(({ description }) => below(`→ ${description}`)),
      ...rule.config.map((line) => below(`→ or, in the config: ${line}`)),
    );
  });
  if (audit.scripts.length > 0) lines.push('', colours.bold(SCRIPTS_TITLE));
  for (const { path, launchedBy, config } of audit.scripts) {
    lines.push(`  ${visible(path)}, from ${visible(launchedBy)}`, ...(config ? [`    → ${visible(config)}`] : []));
  }
  return [...lines, '', summary(audit)].join('\n').trimStart();
}

/** Untrusted text as a code span in a table cell, where Markdown makes no link, mention or HTML of it. */
function code(text: string): string {
  let fence = '`';
  while (text.includes(fence)) fence += '`';
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + visible(text).replace(/\\*\|/g, '\\|') + padding + fence;
}

function table(header: string[], rows: string[][]): string {
  return [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

export function auditMarkdown(audit: Audit): string {
  const rules = audit.rules.map((rule) => [
    code(rule.text),
    code(`${rule.file}:${rule.line}`),
    labelOf(rule)[0],
    evidence(rule, audit.layers, code).join('<br>'),
    [...rule.suggestions.map(({ description }) => description), ...rule.config].map(code).join('<br>'),
  ]);
  const scripts = audit.scripts.map(({ path, launchedBy, config }) => [
    code(path),
    code(launchedBy),
    config ? code(config) : '',
  ]);
  const blocks = ['## Rules and what enforces them', summary(audit)];
  if (rules.length > 0) blocks.push(table(['Rule', 'Where', 'Status', 'Layers', 'What would enforce it'], rules));
  if (scripts.length > 0) blocks.push(`## ${SCRIPTS_TITLE}`, table(['Script', 'Launched by', 'Config'], scripts));
  return blocks.join('\n\n');
}
