import { maskRequest } from '../../../core/calls/mask-trace.ts';
import type { Json } from '../../../core/base/json/value.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { REFUSED, type AskAboutWrite } from '../../../core/tools/guarding.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import type { HeldWrite, Panel } from '../../panel.ts';
import { loadMasker } from '../secrets/masker.ts';

/** A call that holds more than this many at once has the rest refused. */
const MOST_WAITING = LIMITS.traceParts;

/** Puts each held write of one call before the user. */
export function askAboutWrites(panel: Panel, tool: Tool, args: Json): AskAboutWrite {
  return async (sent, signal) => {
    const scope = (await loadMasker(panel)).scope();
    scope.learnArguments(tool, args);
    const request = maskRequest(scope, sent, 'live');
    if (signal.aborted || panel.held.getState().length >= MOST_WAITING) return REFUSED;
    return new Promise((resolve) => {
      const refuse = (): void => release(REFUSED);
      const release: HeldWrite['release'] = (given) => {
        signal.removeEventListener('abort', refuse);
        panel.held.setState((all) => all.filter((each) => each !== write), true);
        resolve(given);
      };
      const isRead = panel.effectOf(tool) === 'read';
      const write: HeldWrite = { id: crypto.randomUUID(), tool, isRead, request, release };
      signal.addEventListener('abort', refuse);
      panel.held.setState((all) => [...all, write], true);
    });
  };
}
