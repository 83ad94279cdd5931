import type { CallPhase } from '../../../core/calls/pipeline.ts';
import { formatJson, toPublicRecord } from '../../../core/calls/public-record.ts';
import { InputError, messageOf } from '../../../core/errors.ts';
import { parseJson, type ParsedJson } from '../../../core/json/parse.ts';
import { LIMITS } from '../../../core/limits.ts';
import { gapsOf } from '../../../core/tools/gaps.ts';
import { warnOfGaps } from '../../gaps.ts';
import type { TargetOptions } from '../../options.ts';
import { printJson, report } from '../../output.ts';
import { createPipeline } from '../../../node/pipeline.ts';
import { readJsonFile } from '../../../node/read-file.ts';
import { withTarget } from '../../../node/target/with-target.ts';
import { findTool } from '../../../node/find-tool.ts';
import { printCall } from './text.ts';

export interface CallOptions extends TargetOptions {
  json?: boolean;
  validate: boolean;
  timeout?: number;
  origin?: string;
}

export async function run(
  spec: string,
  name: string,
  json: string,
  options: CallOptions,
): Promise<void> {
  const { value: args, inexact } = await readArguments(json);
  await withTarget(spec, options, ['page', 'module'], async ({ host }) => {
    warnOfGaps(gapsOf(host.frames()), host.frames());
    const tool = findTool(host.frames(), name, options.origin);
    const pipeline = createPipeline({
      host,
      timeoutMs: () => options.timeout ?? LIMITS.callTimeoutMs,
    });
    const record = await pipeline.call({
      tool,
      args,
      inexact,
      caller: 'user',
      skipValidation: !options.validate,
      // Nobody can submit a form in a hidden browser, so a limit that the user gave holds there too.
      limitWaiting: options.timeout !== undefined,
      onPhase: (phase) => tellOfWaiting(phase, options),
    });
    if (options.json) printJson(formatJson(toPublicRecord(record)));
    else printCall(record);
    if (!options.headed && record.trace?.dialogs?.some(({ type }) => type !== 'alert')) {
      report(
        'Without a window, every question is answered with Cancel. Add --headed to answer it.',
      );
    }
    if (record.outcome !== 'ok') process.exitCode = 1;
  });
}

async function readArguments(json: string): Promise<ParsedJson> {
  if (json === '-' || json.startsWith('@')) return readJsonFile(json.replace(/^@/, ''));
  try {
    return parseJson(json);
  } catch (error) {
    const advice = /\.json$/i.test(json) ? ` To read them from a file, write @${json}.` : '';
    throw new InputError(`The arguments: ${messageOf(error)}.${advice}`);
  }
}

function tellOfWaiting(phase: CallPhase, { headed }: CallOptions): void {
  if (phase !== 'waiting') return;
  const next = headed ? 'Submit it there' : 'Run with --headed to submit it';
  report(
    `The form is filled, and waits to be submitted in the page. ${next}, or cancel with Ctrl+C.`,
  );
}
