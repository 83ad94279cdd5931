import { listTools } from '../../../core/tools/host.ts';
import { toManifest } from '../../../core/tools/manifest.ts';
import { actionsOf } from '../../markup.ts';
import type { TargetOptions } from '../../options.ts';
import { print, printJson, warn } from '../../output.ts';
import { withTarget } from '../../target/with-target.ts';
import { toolsText } from './text.ts';

export function run(spec: string, options: TargetOptions & { json?: boolean }): Promise<void> {
  return withTarget(spec, options, ['page', 'module', 'file'], async (target) => {
    const frames = target.host.frames();
    const tools = listTools(frames);
    for (const { name, reason } of frames.flatMap((frame) => frame.refusals)) {
      warn(`Registering "${name}" was refused. ${reason}`);
    }
    if (!options.json) return print(toolsText(tools));
    printJson(JSON.stringify(toManifest(tools, await actionsOf(target)), undefined, 2));
  });
}
