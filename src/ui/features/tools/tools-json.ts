import { readingGaps } from '../../../core/lint/audit.ts';
import { readActions } from '../../../core/lint/read-markup.ts';
import { listTools } from '../../../core/tools/host.ts';
import { toManifest } from '../../../core/tools/manifest.ts';
import { loadMasker } from '../secrets/masker.ts';
import type { Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';

/** The tab's tools as `toolscope tools --json` prints them, with what could not be read. */
export async function toolsJson(panel: Panel, { host }: Tab): Promise<string> {
  const [masker] = await Promise.all([loadMasker(panel), host.settled()]);
  const frames = host.frames();
  const actions = (await readActions(host)) ?? [];
  const manifest = toManifest(listTools(frames), actions, masker.value(readingGaps({ frames })));
  return `${JSON.stringify(manifest, undefined, 2)}\n`;
}
