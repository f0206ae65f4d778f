import { cpSync } from 'node:fs';
import { join } from 'node:path';

/** The facts of a project as Windows would give them, at C:\Users\dev\work\app. A folder stands in for the drive. */
export function onWindows({ root }, platform) {
  cpSync(join(root, 'home'), join(root, 'drive/Users'), { recursive: true });
  const workspace = 'C:\\Users\\dev\\work\\app';
  return {
    platform: { ...platform, native: (path) => path.replace(/^\/C:|^/, `${root}/drive`) },
    cwd: workspace,
    workspace,
    home: 'C:\\Users\\dev',
    gitDir: `${workspace}\\.git`,
    commonDir: `${workspace}\\.git`,
    approverKey: 'C:\\Users\\dev\\keys\\approver',
  };
}
