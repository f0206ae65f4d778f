/** Keeps results between runs. The verifier uses none. */
export interface Cache {
  get<T>(name: string): T | undefined;
  set(name: string, value: unknown): void;
}
