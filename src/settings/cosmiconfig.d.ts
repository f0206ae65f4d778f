import type { CosmiconfigResult, OptionsSync } from 'cosmiconfig';

// The package publishes no types for this class.
declare module 'cosmiconfig/dist/ExplorerSync.js' {
  export class ExplorerSync {
    constructor(options: Partial<OptionsSync> & { moduleName: string; metaConfigFilePath: null });
    search(from: string): CosmiconfigResult;
  }
}
