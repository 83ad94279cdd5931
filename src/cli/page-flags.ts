import type { TargetOptions } from './options.ts';

/** The flags with which `toolscope call` opens the same page. A header may be a secret, so none is given. */
export function pageFlagsOf(flags: TargetOptions): string[] {
  const given = {
    '--config': flags.config,
    '--profile': flags.profile,
    '--storage-state': flags.storageState,
    '--setup': flags.setup,
    '--cdp': flags.cdp,
    '--trust': flags.trust,
    '--wait-for': flags.waitFor,
    '--ignore-https-errors': flags.ignoreHttpsErrors,
    '--submit': flags.submit,
    '--no-sandbox': !flags.sandbox,
  };
  return Object.entries(given).flatMap(([flag, value]) => {
    if (typeof value === 'boolean') return value ? [flag] : [];
    return [value ?? []].flat().flatMap((each) => [flag, each]);
  });
}
