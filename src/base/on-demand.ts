// Judging never waits, so that the deadline can interrupt it. Yet few calls need the regex engine or git, and loading
// those for every call would be slow. So a judge that needs a module throws, and is run again once that has loaded.

class NotLoaded extends Error {
  readonly loading: Promise<unknown>;

  constructor(loading: Promise<unknown>) {
    super('a module is still loading');
    this.loading = loading;
  }
}

/** A function that returns the module. Call it only within `withModules`. */
export function onDemand<Module>(load: () => Promise<Module>): () => Module {
  let loaded: Module | undefined;
  return () => {
    if (loaded) return loaded;
    throw new NotLoaded(
      load().then((module) => {
        loaded = module;
      }),
    );
  };
}

/** Runs the work, and again after each module that it turns out to need. */
export async function withModules<T>(work: () => T): Promise<T> {
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof NotLoaded)) throw error;
      await error.loading;
    }
  }
}
