import { InputError } from '../../core/errors.ts';
import type { TargetOptions } from '../../cli/options.ts';
import type { Target, TargetKind } from './target.ts';

const NOUNS: Record<TargetKind, string> = {
  page: 'a URL or an HTML file',
  module: 'a JavaScript module of kit tools',
  file: 'a JSON file of tools',
};

interface Opener {
  open(spec: string, options: TargetOptions): Promise<Target>;
}

// Each loads on demand, so that reading a file never pays for a browser library.
const OPENERS: Record<TargetKind, () => Promise<Opener>> = {
  page: () => import('./page-target.ts'),
  module: () => import('./module-target.ts'),
  file: () => import('./file-target.ts'),
};

function kindOf(spec: string): TargetKind {
  if (/^[a-z][a-z\d+.-]*:\/\//i.test(spec)) return 'page';
  if (spec === '-' || /\.jsonc?$/i.test(spec)) return 'file';
  return /\.[cm]?[jt]s$/i.test(spec) ? 'module' : 'page';
}

/** Opens a target once its tools are there, and closes it however `work` ends. */
export async function withTarget<T>(
  spec: string,
  options: TargetOptions,
  accepted: readonly TargetKind[],
  work: (target: Target) => Promise<T>,
): Promise<T> {
  const kind = kindOf(spec);
  if (!accepted.includes(kind)) {
    const nouns = accepted.map((each) => NOUNS[each]).join(', or ');
    throw new InputError(`${spec} is ${NOUNS[kind]}. This command takes ${nouns}.`);
  }
  const target = await (await OPENERS[kind]()).open(spec, options);
  try {
    return await work(target);
  } finally {
    await target.close();
  }
}
