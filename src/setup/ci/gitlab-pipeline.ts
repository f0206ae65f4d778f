import { isMap, isNode, isScalar, isSeq, type Node, parseDocument } from 'yaml';

/** What a `.gitlab-ci.yml` needs so that it runs the job. */
export interface PipelineEdit {
  /** The file with the job included, and every other byte as it was; null if that cannot be done safely. */
  content: string | null;
  stage: string;
  /** Whether the project has merge request pipelines. A job must not start one that has none of the other jobs. */
  mergeRequests: boolean;
}

const NEW_PIPELINE = `workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH && $CI_OPEN_MERGE_REQUESTS && $CI_PIPELINE_SOURCE == "push"
      when: never
    - when: always

`;

function read(text: string) {
  const document = parseDocument(text, { logLevel: 'silent' });
  return document.errors.length === 0 ? document : null;
}

function includes(text: string, path: string): boolean {
  const node = read(text)?.get('include', true);
  const items = isSeq(node) ? node.items : [node];
  return items.some((item) => {
    const local = isMap(item) ? item.get('local') : isScalar(item) && item.value;
    return local === path || local === `/${path}`;
  });
}

function addToList(text: string, node: Node, path: string, eol: string): string {
  const [start = 0, end = 0] = node.range ?? [];
  const [before, own, after] = [text.slice(0, start), text.slice(start, end), text.slice(end)];
  const indent = ' '.repeat(start - before.lastIndexOf('\n') - 1);
  if (isSeq(node) && node.flow) return `${before}[${path}${node.items.length > 0 ? ', ' : ''}${own.slice(1)}${after}`;
  if (isSeq(node)) return `${before}- local: ${path}${eol}${indent}${own}${after}`;
  if (!isMap(node) || node.flow) return `${before}[${path}, ${own}]${after}`;
  return `${before}- local: ${path}${eol}${indent}- ${own.replace(/\n(?=.)/g, '\n  ')}${after}`;
}

/** Plans including the file at `path` from the pipeline, which is null if the project has none. */
export function includeInPipeline(existing: string | null, path: string): PipelineEdit {
  const text = existing?.trim() ? existing : NEW_PIPELINE;
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  const document = read(text);
  const [include, stages] = [document?.get('include', true), document?.get('stages', true)];
  const names = isSeq(stages) ? stages.items.flatMap((item) => (isScalar(item) ? String(item.value) : [])) : [];
  // Another file may set the stages, and then only .pre is sure to be one of them.
  const stagesUnknown = stages !== undefined || (isNode(include) && (!includes(text, path) || count(include) > 1));
  const stage = names.includes('test') ? 'test' : (names[0] ?? (stagesUnknown ? '.pre' : 'test'));

  let content = text;
  if (!isNode(include)) content += `${text.endsWith('\n') ? '' : eol}include:${eol}  - local: ${path}${eol}`;
  else if (!includes(text, path)) content = addToList(text, include, path, eol);
  return {
    content: document && includes(content, path) ? content : null,
    stage,
    mergeRequests: /^[^#\n]*merge_request/im.test(text),
  };
}

function count(include: Node): number {
  return isSeq(include) ? include.items.length : 1;
}
