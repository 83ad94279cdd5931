import { InputError } from '../../../core/errors.ts';
import { parseJsonFile } from '../../../core/json/file.ts';
import type { Json } from '../../../core/json/value.ts';
import { LIMITS } from '../../../core/limits.ts';
import { readingGaps } from '../../../core/lint/audit.ts';
import { readConfig } from '../../../core/config/config.ts';
import { readActions } from '../../../core/lint/read-markup.ts';
import { listTools, type Frame } from '../../../core/tools/host.ts';
import { toManifest } from '../../../core/tools/manifest.ts';
import { readToolsFile } from '../../../core/tools/tools-file.ts';
import type { Panel } from '../../panel.ts';
import { saveFile } from '../../save-file.ts';
import type { Tab } from '../../services.ts';
import { auditSettingsOf, baselinesOf, siteOf, type Baseline } from './audit-settings.ts';

const CONTRACT_FILE = 'tools.json';

async function read(file: File): Promise<Json> {
  if (file.size > LIMITS.fileSize)
    throw new InputError(`${file.name} is larger than the limit of 64 MB.`);
  return parseJsonFile(new Uint8Array(await file.arrayBuffer()), file.name).value;
}

export function setBaseline(
  panel: Panel,
  frames: readonly Frame[],
  baseline: Baseline | undefined,
): void {
  baselinesOf(panel).setState({ [siteOf(frames)]: baseline });
}

/** Downloads the page's contract, and compares with it from then on. */
export async function saveContract(panel: Panel, tab: Tab): Promise<void> {
  await tab.host.settled();
  const frames = tab.host.frames();
  const gaps = readingGaps({ frames });
  // What is missing from a contract would show up later as a change that nobody made.
  if (gaps.length > 0) {
    const more = gaps.length > 1 ? ` (And ${gaps.length - 1} more.)` : '';
    throw new Error(
      `No contract was saved, as the page was not read in full. ${gaps[0]!.message}${more}`,
    );
  }
  const actions = (await readActions(tab.host)) ?? [];
  const contract = toManifest(listTools(frames), actions);
  saveFile(CONTRACT_FILE, [JSON.stringify(contract, null, 2), '\n']);
  setBaseline(panel, frames, { name: CONTRACT_FILE, contract });
}

export async function openContract(panel: Panel, tab: Tab, file: File): Promise<void> {
  setBaseline(panel, tab.host.frames(), {
    name: file.name,
    contract: readToolsFile(await read(file), file.name),
  });
}

export async function openConfig(panel: Panel, file: File): Promise<void> {
  const { preset, rules } = readConfig(await read(file), file.name);
  auditSettingsOf(panel).setState({ ...(preset && { preset }), rules, configName: file.name });
}
