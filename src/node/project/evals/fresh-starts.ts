import type { Pipeline } from '../../../core/calls/pipeline.ts';
import { startOf } from '../../../core/runs/evals/file/case-url.ts';
import type { EvalCase } from '../../../core/runs/evals/file/case.ts';
import { mockHost } from '../../../core/runs/evals/run/mock-host.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import type { RealWrites } from '../../../core/calls/trace/real-writes.ts';
import type { Session } from '../../session.ts';
import { pageUrl } from '../../target/page-url.ts';
import type { EvalOptions } from '../../project-types.ts';
import type { GotoOptions } from '../../types.ts';
import type { Project } from '../project.ts';

export type FreshStart = (
  evalCase: EvalCase,
  slot: number,
  writes: RealWrites,
) => Promise<Pipeline>;

/**
 * Gives each run of a case a fresh start. The session is the first slot, and each other slot is a
 * fork of it with storage of its own. `isLoaded` says that the session shows the target, unused.
 */
export function freshStarts(
  project: Project,
  session: Session,
  settings: EvalOptions,
  isLoaded: boolean,
): FreshStart {
  // A rehearsal must leave nothing behind, so it never runs in a profile that lasts.
  const isolated = settings.rehearse ? 'always' : true;
  const slots: (Session | undefined)[] =
    settings.rehearse && session.sharesStorage ? [] : [session];
  let isUsed = false;

  async function start(
    slot: number,
    url: string | undefined,
    options: GotoOptions,
  ): Promise<Session> {
    const known = slots[slot];
    if (!known) return (slots[slot] = await session.fork({ ...options, url, isolated }));
    const isNew = known === session && !isUsed;
    if (known === session) isUsed = true;
    if (isNew && !isLoaded && url !== undefined) await known.goto(url, options);
    else if (!isNew || !isLoaded || url !== undefined) await known.restart(url, options);
    return known;
  }

  /** The config may say where a case's page is expected to redirect. */
  function placeOf(evalCase: EvalCase): [url: string | undefined, GotoOptions] {
    if (session.kind !== 'page' || evalCase.url === undefined) return [undefined, {}];
    const url = startOf(evalCase, pageUrl(session.spec));
    const isTarget = url === pageUrl(session.spec);
    const { redirectsTo } = project.optionsFor(url);
    return [url, { redirectsTo, waitFor: isTarget ? project.options.waitFor : undefined }];
  }

  return async (evalCase, slot, writes) => {
    const own = await start(slot, ...placeOf(evalCase));
    const host =
      own.kind === 'file' ? mockHost(own.host, evalCase, settings.smoke ?? false) : own.host;
    const timeoutMs = (): number => settings.timeout ?? LIMITS.callTimeoutMs;
    return own.pipeline({ host, timeoutMs, writes: own.kind === 'file' ? undefined : writes });
  };
}

/** Says why the cases will not each have storage of their own, if they will not. */
export function sharingWarning(
  { sharesStorage, options: { cdp } }: Session,
  { concurrency = 1, rehearse }: EvalOptions,
): string | undefined {
  if (!sharesStorage || rehearse) return undefined;
  const reason =
    cdp === undefined
      ? 'With a profile or --headed, storage is kept, and is not cleared between cases.'
      : 'With --cdp, storage is shared with your own tabs, and is not cleared between cases.';
  const advice = ' Cases that run at once share it too. With --storage-state, each gets its own.';
  return concurrency > 1 ? reason + advice : reason;
}
