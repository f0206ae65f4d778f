// `node policy.cjs CHECKOUT`: the process that `compileApart` starts.
import { mkdirSync } from 'node:fs';
import { anchorPaths } from '../../anchor/paths.ts';
import { messageOf } from '../../base/errors.ts';
import { compilePolicy } from '../../clone/compile-head-policy.ts';
import type { Checkout } from '../../git/checkout.ts';
import type { Compiled } from './policy-process.ts';
import { writeLine } from './stdio.ts';

async function compile(checkout: Checkout): Promise<Compiled> {
  try {
    const policy = await compilePolicy(checkout);
    // A guard that was registered by hand, in a clone with no hooks, must still count turns and log.
    if (policy.ruleFiles.length > 0) mkdirSync(anchorPaths(checkout.commonDir).state, { recursive: true });
    return { policy };
  } catch (error) {
    return { fault: messageOf(error) };
  }
}

void compile(JSON.parse(process.argv[2] ?? '')).then((compiled) => writeLine(1, JSON.stringify(compiled)));
