#!/usr/bin/env node
// The `ruleseal` bin. It only picks a bundle, so that a tool call doesn't pay for loading the whole command line.
declare const RUNTIME_DIR: string;

const words = process.argv.slice(2);
const isToolCall = words[0] === 'hook' && words.length > 1 && !words.some((word) => word.startsWith('-'));
const bundle: { main(words: string[]): Promise<void> } = require(`${RUNTIME_DIR}/${isToolCall ? 'guard' : 'main'}.cjs`);

void bundle.main(words);
