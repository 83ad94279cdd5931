import { learnLogin } from '../../../core/calls/call-secrets.ts';
import type { Masked } from '../../../core/secrets/masked.ts';
import { readingGaps } from '../../../core/runs/lint/audit.ts';
import { readActions } from '../../../core/runs/lint/read-markup.ts';
import { listTools } from '../../../core/tools/host.ts';
import { toManifest } from '../../../core/tools/manifest.ts';
import { loadMasker } from '../secrets/masker.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';

/** The tab's tools as `toolscope tools --json` prints them, with what could not be read. */
export async function toolsJson(panel: Panel, { host }: Tab): Promise<Masked> {
  const [masker] = await Promise.all([loadMasker(panel), host.settled()]);
  await learnLogin(masker, host, true);
  const frames = host.frames();
  for (const tool of listTools(frames)) masker.learnTool(tool);
  const actions = (await readActions(host)) ?? [];
  const manifest = toManifest(listTools(frames), actions, readingGaps({ frames }));
  return masker.output(`${JSON.stringify(masker.value(manifest), undefined, 2)}\n`);
}
