import { runAgent, type AgentOptions, type Run } from '../../../core/agent/loop.ts';
import { isDebuggingTool } from '../../../core/agent/offer.ts';
import type { RunEnd } from '../../../core/agent/run-end.ts';
import { gapsIn } from '../../../core/agent/step.ts';
import { UnconfirmedCalls } from '../../../core/agent/unconfirmed.ts';
import { formatJson, toPublicRecord } from '../../../core/calls/public-record.ts';
import { InputError } from '../../../core/base/errors.ts';
import type { Masker } from '../../../core/secrets/masker.ts';
import { maskRecord } from '../../../core/calls/mask-record.ts';
import type { Gap } from '../../../core/tools/gaps.ts';
import { listTools, type Frame } from '../../../core/tools/host.ts';
import { explainNoTools } from '../../../core/tools/why-no-tools.ts';
import { count } from '../../../core/base/text.ts';
import { maskWording, type Wording } from '../../../core/agent/wording/overrides.ts';
import { withWording } from '../../../core/agent/wording/worded-model.ts';
import { hasTerminal, policyFromFlags, readAnswer, terminalAsk } from '../../approval.ts';
import { onInterrupt } from '../../signals.ts';
import { Failure } from '../../../node/failure.ts';
import { readWordingFile } from '../../../node/read-wording.ts';
import { modelFrom } from '../../../node/model.ts';
import type { ModelOptions } from '../../../node/project-types.ts';
import { commandMasker } from '../../masker.ts';
import { withProgress } from '../../model-progress.ts';
import type { ApprovalOptions, TargetOptions } from '../../options.ts';
import { plain, plainLine, print, printJson, report, warn } from '../../output.ts';
import { withSession } from '../../project.ts';
import { progressReporter } from './progress.ts';

export interface PromptOptions extends TargetOptions, ApprovalOptions, ModelOptions {
  json?: boolean;
  maxSteps: number;
  wording?: string;
}

/** A run together with those that continued it. */
type WholeRun = Pick<Run, 'answer' | 'steps' | 'end'>;

export async function runPrompt(spec: string, text: string, options: PromptOptions): Promise<void> {
  if (text.trim() === '') throw new InputError('The prompt is empty. Say what to ask for.');
  const policy = policyFromFlags(options, terminalAsk());
  const wording =
    options.wording === undefined
      ? undefined
      : await readWordingFile(options.wording, (text) => report(plainLine(text)));
  const model = withWording(withProgress(await modelFrom(options, commandMasker)), wording ?? {});

  const run = await withSession(spec, options, async (session) => {
    const { host } = session;
    warnOfTools(host.frames(), options);
    return runWithContinues({
      model,
      policy,
      pipeline: await session.pipeline(),
      history: [{ role: 'user', text }],
      maxSteps: options.maxSteps,
      debuggingTools: options.debuggingTools,
      unconfirmed: new UnconfirmedCalls(),
      onStep: progressReporter(commandMasker, host),
    });
  });

  const { answer, end } = run;
  const unused = model.unused();
  for (const { message } of unused) warn(message);
  if (options.json) printJson(formatJson(reportOf({ ...run, wording, unused }, commandMasker)));
  else if (answer) print(plain(commandMasker.text(answer)).trimEnd());
  if (end.kind === 'answered') return;
  const message = plainLine(end.message + adviceFor(end));
  const isSetUp = end.kind === 'failed' && end.fault === 'setup';
  throw isSetUp ? new InputError(message) : new Failure(message);
}

/** Ctrl+C stops the run and waits for its end, so that its progress says whether a call may have acted. */
function runUntilInterrupted(options: Omit<AgentOptions, 'signal'>): Promise<Run> {
  const stopper = new AbortController();
  const running = runAgent({ ...options, signal: stopper.signal });
  const forget = onInterrupt(() => (stopper.abort(), running));
  return running.finally(forget);
}

function warnOfTools(frames: readonly Frame[], { debuggingTools }: PromptOptions): void {
  const tools = listTools(frames);
  if (tools.length === 0) {
    warn('The page has no tools, so the model cannot act.');
    explainNoTools(frames).forEach(warn);
  }
  const withheld = debuggingTools ? 0 : tools.filter(isDebuggingTool).length;
  if (withheld > 0) {
    warn(`Not offered to the model: ${count(withheld, 'debugging tool')}. See --debugging-tools.`);
  }
}

function reportOf(run: WholeRun & { wording?: Wording; unused: Gap[] }, masker: Masker): object {
  const { answer, steps, end, wording, unused } = run;
  const calls = steps
    .flatMap((step) => step.calls)
    .map(({ tool = {}, record }) => ({
      ...toPublicRecord(maskRecord(masker, tool, record!).record),
      args: masker.arguments(tool, record!.args),
    }));
  const gaps = masker.value([...gapsIn(steps), ...unused]);
  const warnings = masker.value(steps.flatMap((step) => step.warnings ?? []));
  return {
    answer: masker.text(answer),
    calls,
    end: { ...end, message: masker.text(end.message) },
    wording: wording && maskWording(wording, masker),
    gaps: gaps.length > 0 ? gaps : undefined,
    warnings: warnings.length > 0 ? warnings : undefined,
  };
}

/** On a terminal, the user can let a paused run go on. */
async function runWithContinues(options: Omit<AgentOptions, 'signal'>): Promise<WholeRun> {
  let run = await runUntilInterrupted(options);
  while (await wantsToContinue(run.end)) {
    const next = await runUntilInterrupted({ ...options, history: run.history });
    run = { ...next, steps: [...run.steps, ...next.steps] };
  }
  return run;
}

async function wantsToContinue({ kind, message }: RunEnd): Promise<boolean> {
  if (!hasTerminal() || (kind !== 'step-limit' && kind !== 'repeating')) return false;
  return /^y(es)?$/.test(await readAnswer(`${plainLine(message)} Continue? [y]es, [N]o: `));
}

function adviceFor(end: RunEnd): string {
  if (end.kind === 'untrusted') return ` To follow it there, add --trust ${end.origin}`;
  return end.kind === 'step-limit' ? ' Raise it with --max-steps.' : '';
}
