import { gapsOf } from '../../../core/tools/gaps.ts';
import { listTools } from '../../../core/tools/host.ts';
import { toManifest } from '../../../core/tools/manifest.ts';
import { API_FAULTS, explainNoTools } from '../../../core/tools/why-no-tools.ts';
import { warnOfGaps } from '../../gaps.ts';
import { actionsOf } from '../../../node/browser/markup.ts';
import type { GapsOptions, TargetOptions } from '../../options.ts';
import { print, printJson, warn } from '../../output.ts';
import { withTarget } from '../../../node/target/with-target.ts';
import { noToolsText, toolsText } from './text.ts';

export interface ToolsOptions extends TargetOptions, GapsOptions {
  json?: boolean;
}

export function run(spec: string, options: ToolsOptions): Promise<void> {
  return withTarget(spec, options, ['page', 'module', 'file'], async (target) => {
    const frames = target.host.frames();
    const [tools, gaps] = [listTools(frames), gapsOf(frames)];
    for (const { name, reason } of frames.flatMap((frame) => frame.refusals)) {
      warn(`Registering "${name}" was refused. ${reason}`);
    }
    const api = frames[0]?.api ?? 'on';
    if (api !== 'on' && tools.length > 0) warn(`${API_FAULTS[api]}.`);

    if (options.json) {
      printJson(JSON.stringify(toManifest(tools, await actionsOf(target), gaps), undefined, 2));
      if (tools.length === 0) explainNoTools(frames).forEach((line) => warn(line));
    } else print(tools.length > 0 ? toolsText(tools) : noToolsText(frames));
    warnOfGaps(gaps, frames);
    if (options.failOnGaps && gaps.length > 0) process.exitCode = 1;
  });
}
