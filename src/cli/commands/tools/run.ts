import { listTools } from '../../../core/tools/host.ts';
import { API_FAULTS, explainNoTools } from '../../../core/tools/why-no-tools.ts';
import { warnOfGaps } from '../../gaps.ts';
import type { GapsOptions, TargetOptions } from '../../options.ts';
import { print, printJson, warn } from '../../output.ts';
import { withSession } from '../../with-session.ts';
import { noToolsText, toolsText } from './text.ts';

export interface ToolsOptions extends TargetOptions, GapsOptions {
  json?: boolean;
}

export async function run(spec: string | undefined, options: ToolsOptions): Promise<void> {
  if (spec === undefined) return (await import('./run-app.ts')).runApp(options);
  return withSession(spec, options, ['page', 'module', 'file'], async (session) => {
    const frames = session.host.frames();
    const [tools, gaps] = [listTools(frames), session.gaps()];
    for (const { name, reason } of frames.flatMap((frame) => frame.refusals)) {
      warn(`Registering "${name}" was refused. ${reason}`);
    }
    const api = frames[0]?.api ?? 'on';
    if (api !== 'on' && tools.length > 0) warn(`${API_FAULTS[api]}.`);

    if (options.json) {
      printJson(JSON.stringify(await session.manifest(), undefined, 2));
      if (tools.length === 0) explainNoTools(frames).forEach((line) => warn(line));
    } else print(tools.length > 0 ? toolsText(tools) : noToolsText(frames));
    warnOfGaps(gaps, frames);
    if (options.failOnGaps && gaps.length > 0) process.exitCode = 1;
  });
}
