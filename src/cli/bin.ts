#!/usr/bin/env node
// The `ruleseal` bin. It only picks a bundle, so that a tool call doesn't pay for loading the whole command line.
import { runBundle } from './bundles.ts';

const words = process.argv.slice(2);
const isToolCall = words[0] === 'hook' && words.length > 1 && !words.some((word) => word.startsWith('-'));

runBundle(isToolCall ? 'guard' : 'main', words);
