import type { ReactNode } from 'react';
import { withNewKey, type Draft } from '../../../core/calls/form/draft.ts';
import type { Tool } from '../../../core/tools/tool.ts';
import { Button } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { draftsOf } from './drafts.ts';

/** Says that the draft still has the idempotency key of a call that may have acted. */
export function RetryNotice({ tool, draft }: { tool: Tool; draft: Draft }): ReactNode {
  const drafts = draftsOf(usePanel());
  const renew = (
    <Button
      title="Makes the next call a new action, not a retry"
      data-agent-action="form.new-key"
      onClick={() => drafts.overwrite(tool, draft, withNewKey(tool, draft))}
    >
      New key
    </Button>
  );
  return (
    <Notice tone="warning" action={renew}>
      An earlier call may have acted. Run sends the same <code>idempotencyKey</code> again, so the
      tool can tell that it is a retry.
    </Notice>
  );
}
