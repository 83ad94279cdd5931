import { messageOf } from '../../../core/base/errors.ts';
import type { ContractError } from '../../../kit/contract-error.ts';
import type { FromModule } from './messages.ts';

const SET_UP_ADVICE = new Map([
  ['ERR_MODULE_NOT_FOUND', 'Fix the import, or install the package.'],
  ['MODULE_NOT_FOUND', 'Fix the import, or install the package.'],
  [
    'ERR_UNKNOWN_FILE_EXTENSION',
    'For TypeScript, use Node 22.18 or later, or name the built JavaScript.',
  ],
]);
const NOT_THE_AUTHORS = /node:|node_modules|dist[/\\](kit|cli)[/\\]|<anonymous>\)$/;

/** Why importing a module failed, with what to do or where to look. */
export function loadFailure(error: unknown): FromModule {
  const { code = '', name = 'Error', stack = '' } = Object(error) as Partial<NodeJS.ErrnoException>;
  const advice = SET_UP_ADVICE.get(code);
  if (advice) return { type: 'unusable', message: `${messageOf(error)}\n${advice}`, isSetUp: true };

  // Node keeps the place of a syntax error in a module to itself.
  const hint = placeIn(stack) ?? (name === 'SyntaxError' ? 'Run it with node to see where.' : '');
  return {
    type: 'unusable',
    message: `${name}: ${messageOf(error)}\n${hint}`.trim(),
    isSetUp: false,
    // By name, since the module has its own copy of the kit.
    findings: name === 'ContractError' ? (error as ContractError).findings : undefined,
  };
}

/** The first line of a stack that is in the author's own code. */
export function placeIn(stack = ''): string | undefined {
  return stack
    .split('\n')
    .find((line) => line.startsWith('    at ') && !NOT_THE_AUTHORS.test(line))
    ?.trim();
}
