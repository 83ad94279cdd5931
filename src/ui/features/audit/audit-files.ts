import { fileText } from '../../../core/secrets/file-text.ts';
import { toContract, withoutSecretQuery, withPage } from '../../../core/runs/contract/contract.ts';
import { learnLogin } from '../../../core/calls/call-secrets.ts';
import { InputError } from '../../../core/base/errors.ts';
import type { Json } from '../../../core/base/json/value.ts';
import { contentsOf, readingGaps, type AuditFinding } from '../../../core/runs/lint/audit.ts';
import { readConfig } from '../../../core/runs/config/config.ts';
import { readMarkup } from '../../../core/runs/lint/read-markup.ts';
import { listTools } from '../../../core/tools/host.ts';
import type { Panel } from '../../panel.ts';
import { readJsonFile } from '../../read-file.ts';
import { saveFile } from '../../save-file.ts';
import type { Tab } from '../../services.ts';
import { loadMasker } from '../secrets/masker.ts';
import { auditSettingsOf } from './audit-settings.ts';
import { auditorOf } from './auditor.ts';
import { baselineIn, baselinesOf, contractOf, setBaseline } from './baselines.ts';

const FIRST_NAME = 'tools.json';

/** Puts the page into its site's contract, downloads that, and compares with it from then on. */
export async function saveContract(
  panel: Panel,
  tab: Tab,
  accepts: (breaking: AuditFinding[]) => Promise<boolean>,
): Promise<void> {
  const baselines = baselinesOf(panel);
  const [masker] = await Promise.all([loadMasker(panel), tab.host.settled(), baselines.loaded]);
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
  const baseline = baselineIn(baselines.getState(), frames);
  const saved = baseline && contractOf(baseline);
  if (saved?.roles) {
    throw new InputError(
      'No contract was saved: this one has roles, and the panel cannot tell who is signed in. Run "toolscope lint --update".',
    );
  }
  const breaking = saved
    ? await auditorOf(panel).breakingChanges({ frames, markup, baseline: saved })
    : [];
  if (breaking.length > 0 && !(await accepts(breaking))) return;
  // The contract of a single page does not say which route it is, so it cannot be added to.
  const earlier = saved?.routes && saved;
  const name = earlier ? baseline!.name : FIRST_NAME;
  const routes = withPage(earlier?.routes ?? [], frames[0]!.url, contentsOf({ frames, markup }));
  const safe = toContract(
    routes.map((route) => withoutSecretQuery(route, masker)),
    earlier?.gaps,
  );
  const text = fileText(masker, masker.value(safe));
  await setBaseline(panel, frames, { name, file: JSON.parse(text) as Json });
  saveFile(name, [text]);
}

export async function openContract(panel: Panel, tab: Tab, file: File): Promise<void> {
  await setBaseline(panel, tab.host.frames(), { name: file.name, file: await readJsonFile(file) });
}

export async function openConfig(panel: Panel, file: File): Promise<void> {
  const { preset, rules, clients } = readConfig(await readJsonFile(file), file.name);
  auditSettingsOf(panel).setState({
    ...(preset && { preset }),
    rules,
    clients,
    configName: file.name,
  });
}
