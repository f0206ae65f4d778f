/** Keeps results between runs. The verifier uses none. */
export interface Memory {
  recall<T>(name: string): T | undefined;
  keep(name: string, value: unknown): void;
}
