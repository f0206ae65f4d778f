import { headPolicy } from '../clone/head-policy.ts';
import { findCheckout } from '../git/checkout.ts';
import { OrderJournal } from './checks/order-journal.ts';
import type { GuardContext } from './context.ts';
import { type ContextOptions, makeContext } from './make-context.ts';

/** The facts that an action is judged by, with HEAD's policy. A broken policy throws. */
export async function loadContext(options: ContextOptions): Promise<GuardContext> {
  const checkout = findCheckout(options.project ?? options.cwd);
  const context = makeContext(await headPolicy(checkout), checkout, options);
  const order = checkout && new OrderJournal(checkout);
  context.memory = { wasReminded: () => false, isDue: (name) => order?.isDue(name) ?? false };
  return context;
}
