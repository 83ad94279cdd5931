import { isDebuggingTool } from '../../../agent/offer.ts';
import type { Step } from '../../../agent/step.ts';
import { fromPointer } from '../../../base/json/pointer.ts';
import { listTools } from '../../../tools/host.ts';
import { givesValueAt, type ExpectedCall } from '../file/case.ts';
import type { JudgedCall } from '../judge/judge.ts';
import { whyIncomplete, type Attempt } from '../judge/made-call.ts';
import type { Cause } from '../report/report.ts';
import { noSuchTool, type TrialContext } from './trial-context.ts';

export interface Blame {
  cause: Cause;
  message: string;
}

/** An expected call, the model's call beside it, and the step in which the model made that. */
export interface Finding extends JudgedCall {
  attempt?: Attempt & { step: number };
}

/**
 * Finds the cause of a failed run, where that is not the model. The first fault decides, since the
 * model's later calls only react to it.
 */
export function blame(
  findings: readonly Finding[],
  steps: readonly Step[],
  context: TrialContext,
): Blame | undefined {
  const at = findings.findIndex(({ faults }) => faults.length > 0);
  if (at < 0) return undefined;
  const first = findings[at]!;
  if (first.attempt && first.isRightRequest && first.attempt.tool) {
    return blameForCall(first.attempt, first.expected);
  }
  // A model that lacks the right tool may try others first.
  const needed = findings.slice(at).find(({ expected }) => expected)?.expected;
  const due = steps[at === 0 ? 0 : (findings[at - 1]!.attempt?.step ?? 0) + 1];
  if (!needed || !due || first.attempt?.tool?.name === needed.functionName) return undefined;
  const wasOffered = due.offered.some(({ tool }) => tool.name === needed.functionName);
  return wasOffered ? undefined : blameForAbsence(needed.functionName, due, context);
}

/** The model made the right call, so it is at fault only for values that the case left open. */
function blameForCall({ record }: Attempt, expected: ExpectedCall | undefined): Blame | undefined {
  const { tool, outcome, error, problems = [] } = record;
  if (outcome === 'invalid' && !record.unchecked) {
    const args = expected?.arguments;
    if (!problems.some(({ pointer }) => givesValueAt(args, fromPointer(pointer)))) return undefined;
    const message = `The case expects arguments that ${tool} refuses: ${error?.message}`;
    return { cause: 'case', message };
  }
  // The form's own validation refused the model's values.
  if (outcome === 'error' && record.unsubmitted) return undefined;
  if (outcome === 'threw') return { cause: 'page', message: `${tool} threw: ${error?.message}` };
  const message = whyIncomplete(record);
  return message === undefined ? undefined : { cause: 'page', message };
}

function blameForAbsence(name: string, due: Step, context: TrialContext): Blame {
  const tool = listTools(context.pipeline.host.frames()).find((each) => each.name === name);
  const because = (cause: Cause, reason: string): Blame => ({
    cause,
    message: `The model was not offered ${name}. ${reason}`,
  });
  if (!tool)
    return because(context.isMocked ? 'case' : 'page', noSuchTool(name, context, 'on the page'));
  if (isDebuggingTool(tool) && !context.debuggingTools) {
    return because('case', 'It is a debugging tool, and those are switched off.');
  }
  if (context.isOffered?.(tool) === false)
    return because('case', 'It is switched off in the Prompt tab.');
  return due.leftOut > 0
    ? because('provider', `The provider takes only ${due.offered.length} tools.`)
    : because('page', 'The page registered it only after the model was asked.');
}
