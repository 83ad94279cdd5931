import { test } from '@playwright/test';
import { plainLine } from '../core/base/plain.ts';
import { fileText } from '../core/secrets/file-text.ts';
import type { Session } from '../node/types.ts';
import { sessionOf } from './verdict.ts';

/** Makes each call a step of the test, named after its tool, with its record attached. */
export function traceCalls(given: Session): void {
  const session = sessionOf(given, 'traceCalls');
  const call = session.call.bind(session);
  session.call = (name, args, options) =>
    test.step(
      `${options?.rehearse ? 'Rehearse' : 'Call'} tool ${plainLine(name)}`,
      async (step) => {
        const record = await call(name, args, options);
        // The test gets its own result whole, but a trace is passed around.
        const body = fileText(session.masker, session.masker.value(record));
        await step.attach(`${plainLine(name)}.json`, { body, contentType: 'application/json' });
        return record;
      },
      { box: true },
    );
}
