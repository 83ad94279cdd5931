import { InputError } from '../core/errors.ts';
import { kindOf, openSession } from '../node/open-session.ts';
import type { Session } from '../node/session.ts';
import type { TargetKind } from '../node/target/target.ts';
import { guardSettings, serveApp, withConfig, type ConfigFlags } from './config.ts';
import { commandMasker } from './masker.ts';
import { report, writeError } from './output.ts';
import { closeOnSignal } from './signals.ts';

const NOUNS: Record<TargetKind, string> = {
  page: 'a URL or an HTML file',
  module: 'a JavaScript module of kit tools',
  file: 'a JSON file of tools',
};

/**
 * Opens a target once its tools are there, and closes it however `work` or the process ends. A page
 * on the config's origin gets the config's login and web server.
 */
export async function withSession<T>(
  spec: string,
  flags: ConfigFlags,
  accepted: readonly TargetKind[],
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const kind = kindOf(spec);
  if (!accepted.includes(kind)) {
    const nouns = accepted.map((each) => NOUNS[each]).join(', or ');
    throw new InputError(`${spec} is ${NOUNS[kind]}. This command takes ${nouns}.`);
  }
  if (kind === 'file') return run(spec, flags, work);
  if (kind === 'module')
    return run(spec, { ...flags, ...(await guardSettings(undefined, flags)) }, work);
  const options = { ...(await withConfig(spec, flags)), ...(await guardSettings(spec, flags)) };
  return serveApp(spec, flags, () => {
    if (options.cdp === 'chrome') report('Allow the connection in Chrome when it asks.');
    return run(spec, options, work);
  });
}

async function run<T>(
  spec: string,
  options: ConfigFlags,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  const stopper = new AbortController();
  const signal = AbortSignal.any([stopper.signal, ...(options.signal ? [options.signal] : [])]);
  const own = { masker: commandMasker, onOutput: writeError, signal };
  const opening = openSession(spec, { ...options, ...own });
  const forget = closeOnSignal(async () => {
    stopper.abort();
    await (await opening).close();
  });
  try {
    const session = await opening;
    return await work(session).finally(() => session.close());
  } finally {
    forget();
  }
}
