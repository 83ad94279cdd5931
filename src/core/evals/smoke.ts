import { callUnderPolicy } from '../agent/policy.ts';
import { pageObstacle } from '../agent/run-end.ts';
import { parseJson } from '../json/parse.ts';
import { nearest } from '../nearest.ts';
import { argumentsSchema, type Tool } from '../tools/tool.ts';
import { duration } from '../wording.ts';
import { callsOf, type EvalCase, type ExpectedCall } from './case.ts';
import { exactText, isExactObject, type Exact } from './exact.ts';
import { EVAL_LIMITS } from './limits.ts';
import { resultOf, toMadeCall, type Attempt } from './made-call.ts';
import { failure, judged, type Verdict } from './report.ts';
import { awaitTool, toolNames, type Stage } from './stage.ts';
import { Transcript } from './transcript.ts';

/** A `result` with one of these keys is about a failure, so the case may well expect one. */
const FAILURE_KEYS = ['error', 'isError', 'success', 'status', 'code'];

export function requiredCalls({ expected }: EvalCase): ExpectedCall[] {
  return callsOf(expected).filter(({ optional }) => !optional);
}

/** Makes the required calls in the order of the file, with no model, up to the first that fails. */
export async function smokeTest(evalCase: EvalCase, stage: Stage): Promise<Verdict> {
  const steps: { call: ExpectedCall; attempt?: Attempt; faults: string[] }[] = [];
  for (const call of requiredCalls(evalCase)) {
    const tool = await awaitTool(stage, ({ name }) => name === call.functionName);
    const attempt = tool && (await make(call, tool, stage));
    const faults = attempt ? await faultsOf(call, attempt, stage) : [absence(call, stage)];
    steps.push({ call, attempt, faults });
    if (faults.length > 0 || attempt?.record.outcome === 'denied') break;
  }

  const transcript = new Transcript(
    evalCase,
    steps.flatMap(({ attempt }) => attempt ?? []),
  );
  const rows = steps.map(({ call, attempt, faults }) => transcript.row(call, attempt, faults));
  const last = rows.at(-1)!;
  if (last.actual?.outcome === 'denied') return failure('denied', last.actual.error!, rows);
  const wasUnreachable = !last.actual || last.actual.outcome === 'gone';
  const obstacle = wasUnreachable && pageObstacle(stage.pipeline.host.frames());
  return obstacle ? failure('page', obstacle.message, rows) : judged(rows);
}

async function make(call: ExpectedCall, tool: Tool, stage: Stage): Promise<Attempt> {
  const sample = await stage.runJob('sampleArguments', call.arguments, argumentsSchema(tool));
  const { value: args, inexact } = parseJson(exactText(sample));
  const record = await callUnderPolicy(stage.pipeline, stage.policy, {
    tool,
    args,
    inexact,
    caller: 'eval',
    signal: stage.signal,
    settle: true,
  });
  return { tool, args, record, result: resultOf(record, stage.isMocked) };
}

async function faultsOf(call: ExpectedCall, attempt: Attempt, stage: Stage): Promise<string[]> {
  const {
    result,
    record: { outcome, error },
  } = attempt;
  if (outcome === 'denied') return [];
  const ending = `The call failed (${outcome}): ${error?.message}`;
  if (outcome !== 'ok' && outcome !== 'error' && outcome !== 'threw') return [ending];
  const isFailure = !stage.isMocked && (outcome !== 'ok' || readsAsFailure(result));
  if (isFailure && !mayExpectFailure(call.result, result)) {
    return [error ? ending : `The result reports a failure: ${exactText(result)}`];
  }
  if (call.result === undefined) return [];
  const judgement = await stage.runJob('judge', { kind: 'ordered', members: [call] }, [
    toMadeCall(attempt),
  ]);
  return judgement.flatMap(({ faults }) => faults);
}

/** The ways in which tools report a failure without the browser, or MCP, knowing of it. */
function readsAsFailure(result: Exact): boolean {
  if (typeof result === 'string') return /^\s*error[:\s]/i.test(result);
  return isExactObject(result) && (result.success === false || typeof result.error === 'string');
}

function mayExpectFailure(expected: Exact | undefined, result: Exact): boolean {
  if (typeof result === 'string') return expected !== undefined;
  return isExactObject(expected) && FAILURE_KEYS.some((key) => Object.hasOwn(expected, key));
}

function absence({ functionName }: ExpectedCall, { pipeline, isMocked }: Stage): string {
  const near = nearest(functionName, toolNames(pipeline.host));
  const waited = isMocked ? '' : ` after ${duration(EVAL_LIMITS.toolWaitMs)}`;
  return `There is no tool named ${functionName}${waited}.${near ? ` Did you mean ${near}?` : ''}`;
}
