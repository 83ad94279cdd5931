import type { ToolHost } from '../../../tools/host.ts';
import { callsOf, type EvalCase } from '../file/case.ts';
import { exactText } from '../file/exact.ts';

/** Lists a host's tools and runs none: each call gets the next unused `mockOutput` of its name. */
export function mockHost(host: ToolHost, { expected }: EvalCase, isSmoke: boolean): ToolHost {
  // A smoke run leaves optional calls out, so their outputs must not go to later ones.
  const unused = callsOf(expected).filter(({ optional }) => !(optional && isSmoke));
  return {
    frames: () => host.frames(),
    subscribe: (listener) => host.subscribe(listener),
    settled: async () => true,
    async call({ name }) {
      const index = unused.findIndex(({ functionName }) => functionName === name);
      const { mockOutput = {} } = index < 0 ? {} : unused.splice(index, 1)[0]!;
      return { kind: 'returned', text: exactText(mockOutput) };
    },
  };
}
