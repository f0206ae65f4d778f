import { onDemand } from '../../base/on-demand.ts';
import type { Programs } from './table.ts';

/** PowerShell, cmd and Windows' own programs. Few calls need them, so they are loaded on demand. */
export const windowsShells = onDemand(() => import('../windows/shells.ts'));

export const WINDOWS_TOOLS: Programs = {
  [`pwsh powershell cmd robocopy xcopy findstr icacls cacls takeown attrib taskkill format format.com diskpart vssadmin
    bcdedit wbadmin reg net runas setx certutil bitsadmin mshta wsl`]: (call) =>
    windowsShells().MODELS.get(call.name)?.(call),
};
