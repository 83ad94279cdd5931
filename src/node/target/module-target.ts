import { statSync } from 'node:fs';
import { InputError } from '../../core/base/errors.ts';
import { listTools, type Frame } from '../../core/tools/host.ts';
import { abortAfter, until } from '../../core/tools/until.ts';
import { duration } from '../../core/base/text.ts';
import { Failure } from '../failure.ts';
import type { TargetOptions } from '../options.ts';
import type { KitRefusal } from './module/messages.ts';
import { ModuleHost } from './module/module-host.ts';
import type { Target } from './target.ts';

export async function open(spec: string, options: TargetOptions): Promise<Target> {
  if (!statSync(spec, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`Cannot read ${spec}: there is no such file.`);
  }
  const forks: Target[] = [];
  let host = await start(spec, options);
  return {
    kind: 'module',
    get host() {
      return host;
    },
    async restart(_url, { signal } = {}) {
      await host.close();
      host = await start(spec, { ...options, signal });
    },
    async fork({ signal }) {
      const fork = await open(spec, { ...options, signal });
      forks.push(fork);
      return fork;
    },
    async close() {
      await Promise.all([host, ...forks].map((each) => each.close()));
    },
  };
}

async function start(path: string, options: TargetOptions): Promise<ModuleHost> {
  const host = new ModuleHost(path, options.onOutput);
  const failure = await loadingOf(host, path, options);
  if (!failure) return host;
  await host.close();
  options.signal?.throwIfAborted();
  throw failure;
}

/** Loads a module past the tools that the kit refuses, and gives all that it came to define. */
export async function readPastRefusals(
  path: string,
  limits: Pick<TargetOptions, 'loadTimeout' | 'signal'>,
): Promise<{ frames: readonly Frame[]; refusals: KitRefusal[]; failure?: Error }> {
  const host = new ModuleHost(path, undefined, true);
  const failure = await loadingOf(host, path, limits);
  const frames = failure ? [] : host.frames();
  await host.close();
  return { frames, refusals: host.refusals, failure };
}

/** Waits until the module has loaded, or gives the reason why it has not. */
async function loadingOf(
  host: ModuleHost,
  path: string,
  { waitFor = [], loadTimeout, signal }: Pick<TargetOptions, 'waitFor' | 'loadTimeout' | 'signal'>,
): Promise<Error | undefined> {
  const awaited = (): string | undefined => {
    if (host.frames()[0]?.status !== 'ready') return 'finish loading';
    const missing = waitFor.find(
      (name) => !listTools(host.frames()).some((tool) => tool.name === name),
    );
    return missing && `define the tool ${missing}`;
  };
  const limit = abortAfter(loadTimeout, signal);
  await until(host, () => host.failure ?? !awaited(), limit);
  if (!host.failure && !awaited()) return undefined;
  return (
    host.failure ?? new Failure(`${path} did not ${awaited()} within ${duration(loadTimeout)}.`)
  );
}
