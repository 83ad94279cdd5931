import { callUnderPolicy } from '../agent/policy.ts';
import { pageObstacle } from '../agent/run-end.ts';
import type { CallRecord } from '../calls/record.ts';
import { parseJson } from '../json/parse.ts';
import { nearest } from '../nearest.ts';
import { argumentsSchema, type Tool } from '../tools/tool.ts';
import { duration } from '../wording.ts';
import { callsOf, type EvalCase, type ExpectedCall } from './case.ts';
import { exactText, isExactObject, type Exact } from './exact.ts';
import { EVAL_LIMITS } from './limits.ts';
import { toMadeCall, toRow } from './made-call.ts';
import type { MadeCall } from './match-table.ts';
import { failure, judged, type Row, type Verdict } from './report.ts';
import { awaitTool, toolNames, type Stage } from './stage.ts';

/** A `result` with one of these keys is about a failure, so the case may well expect one. */
const FAILURE_KEYS = ['error', 'isError', 'success', 'status', 'code'];

export function requiredCalls({ expected }: EvalCase): ExpectedCall[] {
  return callsOf(expected).filter(({ optional }) => !optional);
}

/** Makes the required calls in the order of the file, with no model, up to the first that fails. */
export async function smokeTest(evalCase: EvalCase, stage: Stage): Promise<Verdict> {
  const rows: Row[] = [];
  for (const call of requiredCalls(evalCase)) {
    const tool = await awaitTool(stage, ({ name }) => name === call.functionName);
    const obstacle = !tool && pageObstacle(stage.pipeline.host.frames());
    if (obstacle) return failure('page', obstacle.message, rows);
    const row = tool
      ? await make(call, tool, stage)
      : toRow(call, undefined, [absence(call, stage)]);
    rows.push(row);
    if (row.actual?.outcome === 'denied') return failure('denied', row.actual.error!, rows);
    if (row.faults.length > 0) break;
  }
  return judged(rows);
}

async function make(call: ExpectedCall, tool: Tool, stage: Stage): Promise<Row> {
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
  const attempt = { tool, args, record };
  const made = toMadeCall(attempt, stage.isMocked);
  return toRow(call, [attempt, made], await faultsOf(call, record, made, stage));
}

async function faultsOf(
  call: ExpectedCall,
  { outcome, error }: CallRecord,
  made: MadeCall,
  { runJob, isMocked }: Stage,
): Promise<string[]> {
  if (outcome === 'denied') return [];
  const ending = `The call ended as ${outcome}: ${error?.message}`;
  if (outcome !== 'ok' && outcome !== 'error' && outcome !== 'threw') return [ending];
  const isFailure = !isMocked && (outcome !== 'ok' || readsAsFailure(made.result));
  if (isFailure && !mayExpectFailure(call.result, made.result)) {
    return [error ? ending : `The result reports a failure: ${exactText(made.result)}`];
  }
  const members = [{ ...call, arguments: undefined }];
  const judgement = await runJob('judge', { kind: 'ordered', members }, [made]);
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
