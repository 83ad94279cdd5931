import { runAgent, type AgentOptions, type Run } from '../../../core/agent/loop.ts';
import type { RunEnd } from '../../../core/agent/run-end.ts';
import { formatJson, toPublicRecord } from '../../../core/calls/public-record.ts';
import { InputError } from '../../../core/errors.ts';
import { listTools } from '../../../core/tools/host.ts';
import { hasTerminal, policyFromFlags, readAnswer, terminalPolicy } from '../../approval.ts';
import { Failure } from '../../failure.ts';
import { modelFrom, type ModelOptions } from '../../model-options.ts';
import type { ApprovalOptions, TargetOptions } from '../../options.ts';
import { plain, plainLine, print, printJson, warn } from '../../output.ts';
import { createPipeline } from '../../pipeline.ts';
import { withTarget } from '../../target/with-target.ts';
import { progressReporter } from './progress.ts';

export interface PromptOptions extends TargetOptions, ApprovalOptions, ModelOptions {
  json?: boolean;
  maxSteps: number;
}

export async function runPrompt(spec: string, text: string, options: PromptOptions): Promise<void> {
  if (text.trim() === '') throw new InputError('The prompt is empty. Say what to ask for.');
  const policy = policyFromFlags(options, terminalPolicy());
  const model = await modelFrom(options);

  const { answer, calls, end } = await withTarget(spec, options, ['page', 'module'], ({ host }) => {
    if (listTools(host.frames()).length === 0) {
      warn('The page has no tools, so the model cannot act.');
    }
    return runWithContinues({
      model,
      policy,
      pipeline: createPipeline({ host }),
      history: [{ role: 'user', text }],
      maxSteps: options.maxSteps,
      onStep: progressReporter(),
    });
  });

  if (options.json) {
    printJson(
      formatJson({ answer, calls: calls.map(({ record }) => toPublicRecord(record)), end }),
    );
  } else if (answer) {
    print(plain(answer).trimEnd());
  }
  if (end.kind === 'answered') return;
  const message = plainLine(end.message + adviceFor(end));
  const isSetUp = end.kind === 'failed' && end.fault === 'setup';
  throw isSetUp ? new InputError(message) : new Failure(message);
}

/** On a terminal, the user can let a paused run go on. */
async function runWithContinues(options: AgentOptions): Promise<Run> {
  let run = await runAgent(options);
  while (await wantsToContinue(run.end)) {
    const next = await runAgent({ ...options, history: run.history });
    run = { ...next, calls: [...run.calls, ...next.calls] };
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
