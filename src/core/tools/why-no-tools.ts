import { FILE_ORIGIN } from '../base/sites.ts';
import type { Frame } from './host.ts';

export const API_FAULTS = {
  off: 'WebMCP is off in this browser',
  insecure: 'The page is not a secure context, so it has no WebMCP. Use HTTPS or localhost',
  blocked:
    'The page is not allowed to offer tools: its permissions policy, or its iframe, does not allow "tools"',
} as const;

export const OLD_API_BESIDE_TOOLS =
  'The page looks for navigator.modelContext, which Chrome has removed, so what it registers there is lost.';

export interface NoToolsCause {
  /** The most likely reason, if there is a sign of one. */
  cause?: string;
  /** The page's uncaught errors. */
  errors: string[];
}

/** Why a page that was read has no tools. */
export function whyNoTools(frames: readonly Frame[]): NoToolsCause {
  const errors = [...new Set(frames.flatMap((frame) => frame.errors ?? []))];
  return { cause: frames[0] && causeOf(frames[0], frames, errors), errors };
}

function causeOf(top: Frame, frames: readonly Frame[], errors: string[]): string | undefined {
  if (top.api && top.api !== 'on') return `${API_FAULTS[top.api]}.`;
  if (frames.some(({ refusals }) => refusals.length > 0)) {
    return 'The browser refused every tool that the page registered.';
  }
  if (frames.some(({ soughtOldApi }) => soughtOldApi)) {
    return 'The page uses navigator.modelContext, which Chrome has removed. Use document.modelContext instead: document.modelContext?.registerTool(tool, {signal}).';
  }
  if ((top.httpStatus ?? 0) >= 400) return `The page answered with HTTP ${top.httpStatus}.`;
  if (top.origin === FILE_ORIGIN && errors.some((error) => error.startsWith(FAILED_SCRIPT))) {
    return 'A page opened as a file cannot load module scripts. Serve it, and open its URL.';
  }
  if (errors.length > 0) return 'An error may have stopped the page before it registered any.';
  if (frames.some(({ busy }) => busy))
    return 'The page was still busy, so its tools may still be registered.';
  if (frames.some(({ status }) => status === 'untrusted')) {
    return 'They may be in a frame that is not trusted.';
  }
  return undefined;
}

/** How an entry of `Frame.errors` starts when a script could not be fetched. */
export const FAILED_SCRIPT = 'A script failed to load:';

/** The cause and the errors, as lines of text. */
export function explainNoTools(frames: readonly Frame[]): string[] {
  const { cause, errors } = whyNoTools(frames);
  return [...(cause ? [cause] : []), ...errors];
}
