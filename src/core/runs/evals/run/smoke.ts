import { callWithKey } from '../../../agent/keyed-call.ts';
import { parseJson } from '../../../base/json/parse.ts';
import { gapsOf } from '../../../tools/gaps.ts';
import { listTools } from '../../../tools/host.ts';
import { argumentsSchema, type Tool } from '../../../tools/tool.ts';
import { explainNoTools } from '../../../tools/why-no-tools.ts';
import { duration } from '../../../base/text.ts';
import { requiredCalls, type EvalCase, type ExpectedCall } from '../file/case.ts';
import { exactText, isExactObject, type Exact } from '../file/exact.ts';
import { EVAL_LIMITS } from '../limits.ts';
import { isMadeUp, resultOf, toMadeCall, whyIncomplete, type Attempt } from '../judge/made-call.ts';
import { blamingPassword, isLogin, passwordLackedBy } from './missing-password.ts';
import { failure, judged, type Row, type Verdict } from '../report/report.ts';
import { awaitTool, noSuchTool, obstacleOn, type TrialContext } from './trial-context.ts';

/** A `result` with one of these keys is about a failure, so the case may well expect one. */
const FAILURE_KEYS = ['error', 'isError', 'success', 'status', 'code'];

interface SmokeStep {
  call: ExpectedCall;
  /** Absent if the page has no such tool. */
  attempt?: Attempt;
  faults: string[];
}

/** Makes the required calls in the order of the file, with no model, up to the first that fails. */
export async function smokeTest({ expected }: EvalCase, context: TrialContext): Promise<Verdict> {
  const steps: SmokeStep[] = [];
  const waited = `after ${duration(EVAL_LIMITS.toolWaitMs)}`;
  for (const call of requiredCalls(expected)) {
    const tool = await awaitTool(context, ({ name }) => name === call.functionName);
    const attempt = tool && (await make(call, tool, context));
    const faults = attempt
      ? await faultsOf(call, attempt, context)
      : [noSuchTool(call.functionName, context, waited)];
    steps.push({ call, attempt, faults });
    if (attempt) context.transcript.learnCall(tool, attempt.args);
    if (faults.length > 0) break;
  }

  const rows = steps.map(({ call, attempt, faults }) =>
    context.transcript.row(call, attempt, faults),
  );
  const verdict = verdictOn(steps.at(-1)!, rows, context);
  if (context.isMocked) return verdict;
  for (const [index, { call, attempt }] of steps.entries()) {
    const lack = attempt?.record.sent && passwordLackedBy(call, attempt, context.transcript);
    // A sample password can work for a sign-up, so it does not explain a later failure.
    if (lack) return blamingPassword(verdict, lack, index === steps.length - 1 || isLogin(attempt));
  }
  return verdict;
}

function verdictOn({ attempt, faults }: SmokeStep, rows: Row[], context: TrialContext): Verdict {
  const record = attempt?.record;
  if (record?.outcome === 'denied') return failure('denied', record.error!.message, rows);
  const isRefused = record?.outcome === 'invalid' ? !record.unchecked : record?.unsubmitted;
  if (isRefused || (record && !whyIncomplete(record))) return judged(rows);

  const frames = context.pipeline.host.frames();
  const obstacle = obstacleOn(context);
  if (obstacle) return failure('page', obstacle, rows);
  if (!record && listTools(frames).length === 0) {
    return failure('page', ['The page has no tools.', ...explainNoTools(frames)].join(' '), rows);
  }
  // A tool that is missing from a partial list may well exist.
  return record || gapsOf(frames).length > 0 ? failure('page', faults[0]!, rows) : judged(rows);
}

async function make(call: ExpectedCall, tool: Tool, context: TrialContext): Promise<Attempt> {
  const sample = await context.jobs.sampleArguments(call.arguments, argumentsSchema(tool));
  const { value: args, inexact } = parseJson(exactText(sample));
  const record = await callWithKey(context.pipeline, {
    policy: context.policy,
    tool,
    args,
    inexact,
    caller: 'eval',
    signal: context.signal,
    settle: true,
  });
  return { tool, args, record, result: resultOf(record, context.isMocked) };
}

async function faultsOf(
  call: ExpectedCall,
  attempt: Attempt,
  context: TrialContext,
): Promise<string[]> {
  const { result, record } = attempt;
  const incomplete = whyIncomplete(record, call);
  if (incomplete) return [incomplete];
  // The result of a rehearsal comes of a made-up answer, so it can be neither right nor wrong.
  if (isMadeUp(record)) return [];
  if (record.outcome !== 'ok' && !context.isMocked && !mayExpectFailure(call.result, result)) {
    return [`The call failed (${record.outcome}): ${record.error?.message}`];
  }
  if (call.result === undefined) return [];
  // The arguments are the case's own, so only the result is in question.
  const made = { ...toMadeCall(attempt), dryRun: false };
  const judgement = await context.jobs.judge({ kind: 'ordered', members: [call] }, [made]);
  return judgement.flatMap(({ faults }) => faults);
}

function mayExpectFailure(expected: Exact | undefined, result: Exact): boolean {
  const keys = isExactObject(expected) ? Object.keys(expected) : undefined;
  if (typeof result !== 'string') return FAILURE_KEYS.some((key) => keys?.includes(key));
  // A matcher that accepts any text does not mean that the case expects a failure.
  return expected !== undefined && !keys?.every((key) => key === '$any' || key === '$type');
}
