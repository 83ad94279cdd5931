import { InputError } from '../../../core/errors.ts';
import { parseJsonFile } from '../../../core/json/file.ts';
import type { Json } from '../../../core/json/value.ts';
import { LIMITS } from '../../../core/limits.ts';
import { readConfig } from '../../../core/lint/config.ts';
import { listTools } from '../../../core/tools/host.ts';
import { toManifest } from '../../../core/tools/manifest.ts';
import { readToolsFile } from '../../../core/tools/tools-file.ts';
import type { Panel } from '../../panel.ts';
import { saveFile } from '../../save-file.ts';
import type { Tab } from '../../services.ts';
import { auditSettingsOf, baselinesOf, siteOf, type Baseline } from './audit-settings.ts';

const CONTRACT_FILE = 'tools.json';

async function read(file: File): Promise<Json> {
  if (file.size > LIMITS.fileSize) throw new InputError(`${file.name} is past the limit of 64 MB.`);
  return parseJsonFile(new Uint8Array(await file.arrayBuffer()), file.name).value;
}

export function setBaseline(panel: Panel, tab: Tab, baseline: Baseline | undefined): void {
  baselinesOf(panel).setState({ [siteOf(tab.host.frames())]: baseline });
}

/** From then on, the tab shows what drifts from it. */
export async function saveContract(panel: Panel, tab: Tab): Promise<void> {
  const frames = tab.host.frames();
  const contract = toManifest(
    listTools(frames),
    await panel.services.markup.actions(tab.id, frames),
  );
  saveFile(CONTRACT_FILE, [JSON.stringify(contract, null, 2), '\n']);
  setBaseline(panel, tab, { name: CONTRACT_FILE, contract });
}

export async function openContract(panel: Panel, tab: Tab, file: File): Promise<void> {
  setBaseline(panel, tab, {
    name: file.name,
    contract: readToolsFile(await read(file), file.name),
  });
}

export async function openConfig(panel: Panel, file: File): Promise<void> {
  const { preset = 'recommended', rules } = readConfig(await read(file), file.name);
  auditSettingsOf(panel).setState({ preset, rules, configName: file.name });
}
