import { statSync } from 'node:fs';
import { InputError } from '../../core/errors.ts';
import { listTools } from '../../core/tools/host.ts';
import { until } from '../../core/tools/until.ts';
import { duration } from '../../core/wording.ts';
import { handleSignals } from '../../cli/signals.ts';
import { Failure } from '../failure.ts';
import type { TargetOptions } from '../../cli/options.ts';
import { ModuleHost } from './module/module-host.ts';
import type { Target } from './target.ts';

export async function open(spec: string, options: TargetOptions): Promise<Target> {
  if (!statSync(spec, { throwIfNoEntry: false })?.isFile()) {
    throw new InputError(`Cannot read ${spec}: there is no such file.`);
  }
  handleSignals();
  let host = await start(spec, options);
  return {
    kind: 'module',
    get host() {
      return host;
    },
    async fresh() {
      await host.close();
      host = await start(spec, options);
      return host;
    },
    close: () => host.close(),
  };
}

async function start(
  path: string,
  { waitFor = [], loadTimeout }: TargetOptions,
): Promise<ModuleHost> {
  const host = new ModuleHost(path);
  const awaited = (): string | undefined => {
    if (host.frames()[0]?.status !== 'ready') return 'finish loading';
    const missing = waitFor.find(
      (name) => !listTools(host.frames()).some((tool) => tool.name === name),
    );
    return missing && `define the tool ${missing}`;
  };
  await until(host, () => host.failure ?? !awaited(), AbortSignal.timeout(loadTimeout));
  if (!host.failure && !awaited()) return host;

  const failure =
    host.failure ?? new Failure(`${path} did not ${awaited()} within ${duration(loadTimeout)}.`);
  await host.close();
  throw failure;
}
