import { FILE_ORIGIN } from '../../core/sites.ts';
import type { Frame } from '../../core/tools/host.ts';

const API_FAULTS = {
  off: 'has no WebMCP in this browser',
  insecure: 'is not a secure context, so it has no WebMCP. Use HTTPS or localhost',
  blocked: 'may not offer tools: its permissions policy, or its iframe, does not allow "tools"',
};

/** All that makes a page's list of tools less than the whole truth. */
export function caveatsOf(frames: readonly Frame[]): string[] {
  const caveats = frames.flatMap(({ origin, url, status, api, notices, loading, tools }) => [
    ...notices,
    status === 'untrusted' &&
      `A frame from ${origin} was not read. Add --trust ${origin} to read it.`,
    status === 'broken' && `The frame at ${url} failed to load.`,
    status === 'connecting' && `The frame at ${url} did not answer.`,
    origin === FILE_ORIGIN &&
      tools.length === 0 &&
      'A page opened as a file cannot load module scripts. If it has any, serve it and name its URL.',
    loading && `${url} had not finished loading.`,
    api && api !== 'on' && `${origin} ${API_FAULTS[api]}.`,
  ]);
  return [...new Set(caveats.filter((caveat) => typeof caveat === 'string'))];
}
