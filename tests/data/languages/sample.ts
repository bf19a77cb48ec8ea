import type { Request } from './http';
import fs = require('fs');
export * from './errors';

/** How to connect. */
export interface Options<T> extends Base {
  readonly url: string;
  retry?: (error: Error) => boolean;
  [key: string]: unknown;
  close(force: boolean): void;
}

export type Result<T> = { ok: true; value: T } | { ok: false };
export type Config = {
  name: string;
  load(): void;
};

export const enum Level {
  Low,
  High = 2,
}

export function parse(text: string): number;
export function parse(text: string, radix?: number): number {
  return 1;
}

@Injectable({ providedIn: 'root' })
export abstract class Service<T> implements Closeable {
  @Input() name: string = '';
  private readonly onClose = async (): Promise<void> => {};

  constructor(private http: Http) {}

  /** Finds one. */
  @Get(':id')
  async find(id: string): Promise<T> {}

  abstract reset(): void;
}

export namespace util {
  export const VERSION = 1;
  export function assert(value: unknown): asserts value {}
}

declare module 'express' {
  interface Request {
    user: string;
  }
}

declare const DEBUG: boolean;
declare function log(message: string): void;

export const routes = {
  home(): string {},
} as const;

export default async function () {}
