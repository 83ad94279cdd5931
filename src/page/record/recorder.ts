import { mayLeave } from '../../core/calls/guard/judge.ts';
import { BODY_SIZE } from '../../core/calls/trace/describe-request.ts';
import { hasShape, keptIn } from '../../core/runs/suggest/request.ts';
import type { RecorderEvent, RecorderOrders } from '../../core/tools/recording.ts';
import { emit, listen } from '../channel.ts';
import type { RecorderHook } from '../recorder-hook.ts';
import { keptValues } from './kept-values.ts';
import { fetchRecorder, recordOtherRequests, type Decide } from './requests.ts';
import { User } from './user.ts';

// This script is injected for one recording, apart from the probe, and takes all of itself away again.

export function record({ holds, readRequests, replay = [] }: RecorderOrders): void {
  emit('stop-recorder');
  const stopper = new AbortController();
  const { signal } = stopper;
  const tell = (event: RecorderEvent): void =>
    void (signal.aborted || emit('recorded', JSON.stringify(event)));
  const user = new User((form) => tell({ type: 'submit', page: location.href, form }), signal);
  const answers = [...replay];
  let count = 0;

  const decide: Decide = (request, submission) => {
    if (submission) user.submitted(submission);
    const isRoutine = hook.isRoutine?.(request);
    const index = answers.findIndex(({ shape }) => hasShape(request, shape));
    const isWrite = holds && !mayLeave(request, { mode: 'hold', readRequests });
    const held = index >= 0 ? answers.splice(index, 1)[0]!.answer : isWrite ? {} : undefined;
    const id = `${performance.timeOrigin} ${++count}`;
    const { controls, trigger } = user;
    const kept = isRoutine || request.kind === 'socket' ? [] : keptIn(request, keptValues());
    tell({
      type: 'request',
      id,
      exchange: {
        ...request,
        page: location.href,
        controls,
        kept,
        trigger,
        isRoutine,
        held: held && true,
      },
    });
    return {
      held,
      needsMark: holds && !/^(?:GET|HEAD|OPTIONS)$/.test(request.method),
      answered: ({ status, body }) =>
        tell({
          type: 'answer',
          id,
          answer: { status, body: (body?.length ?? 0) > BODY_SIZE ? undefined : body },
        }),
    };
  };
  const hook: RecorderHook = { aroundFetch: fetchRecorder(decide) };
  emit('hook-recorder', hook);
  recordOtherRequests(decide, signal);
  const stop = (): void => {
    hook.aroundFetch = undefined;
    stopper.abort();
  };
  listen('stop-recorder', stop, signal);
}
