import { toContract, withoutSecretQuery, withPage } from '../../../core/contract/contract.ts';
import { learnLogin } from '../../../core/calls/call-secrets.ts';
import { InputError } from '../../../core/errors.ts';
import { parseJsonFile } from '../../../core/json/file.ts';
import type { Json } from '../../../core/json/value.ts';
import { LIMITS } from '../../../core/limits.ts';
import { contentsOf, readingGaps } from '../../../core/lint/audit.ts';
import { readConfig } from '../../../core/config/config.ts';
import { readMarkup } from '../../../core/lint/read-markup.ts';
import { listTools, type Frame } from '../../../core/tools/host.ts';
import { readToolsFile } from '../../../core/tools/tools-file.ts';
import type { Panel } from '../../panel.ts';
import { saveFile } from '../../save-file.ts';
import type { Tab } from '../../services.ts';
import { loadMasker } from '../secrets/masker.ts';
import { auditSettingsOf, baselinesOf, siteOf, type Baseline } from './audit-settings.ts';

const FIRST_NAME = 'tools.json';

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

/** Puts the page into its site's contract, downloads that, and compares with it from then on. */
export async function saveContract(panel: Panel, tab: Tab): Promise<void> {
  const [masker] = await Promise.all([loadMasker(panel), tab.host.settled()]);
  await learnLogin(masker, tab.host, true);
  const frames = tab.host.frames();
  for (const tool of listTools(frames)) masker.learnTool(tool);
  const markup = await readMarkup(tab.host);
  // The limit of elements cuts no action, so only markup that failed is a gap here.
  const failed = new Map([...(markup ?? [])].filter(([, { failure }]) => failure));
  const gaps = readingGaps({ frames, markup: failed });
  // What is missing from a contract would show up later as a change that nobody made.
  if (gaps.length > 0) {
    const more = gaps.length > 1 ? ` (And ${gaps.length - 1} more.)` : '';
    throw new Error(
      `No contract was saved, as the page was not read in full. ${gaps[0]!.message}${more}`,
    );
  }
  const baseline = baselinesOf(panel).getState()[siteOf(frames)];
  // The contract of a single page does not say which route it is, so it cannot be added to.
  const { name = FIRST_NAME, contract: earlier } = baseline?.contract.routes ? baseline : {};
  const routes = withPage(earlier?.routes ?? [], frames[0]!.url, contentsOf({ frames, markup }));
  const safe = toContract(
    routes.map((route) => withoutSecretQuery(route, masker)),
    earlier?.gaps,
  );
  const text = masker.output(`${JSON.stringify(masker.value(safe), null, 2)}\n`);
  const contract = readToolsFile(JSON.parse(text) as Json, name);
  saveFile(name, [text]);
  setBaseline(panel, frames, { name, contract });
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
