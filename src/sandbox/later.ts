// What only some runs need. Behind one `import()`, the build keeps the start of every run in a few files, and Node
// takes longer to find a small file than to run it.
export { appendDecision } from '../anchor/decision-log.ts';
export { readHeadPolicy, unapprovedSince } from './head.ts';
export { HttpProxy } from './network/proxy.ts';
export { askPerson } from './network/question.ts';
