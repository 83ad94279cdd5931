import type { Json } from '../../../core/base/json/value.ts';
import type { Frame } from '../../../core/tools/host.ts';
import { readToolsFile, type ToolsFile } from '../../../core/tools/tools-file.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { maskKnown, storedText, type TextFormat } from '../secrets/stored-text.ts';

/** The contract with which a site's pages are compared. */
export interface Baseline {
  /** The name of its file. */
  name: string;
  /** What the file holds, which has a version of its own. */
  file: Json;
}

interface Baselines {
  /** By the origin of the page, so that switching tabs never compares a contract with another site. */
  sites: Record<string, Baseline | undefined>;
}

export const BASELINES: TextFormat<Baselines> = {
  key: 'contracts',
  version: 1,
  initial: { sites: {} },
  mask: maskKnown,
};

export const baselinesOf = perPanel((panel) => storedText(panel, BASELINES));

const siteOf = ([top]: readonly Frame[]): string => top?.origin ?? '';

export function baselineIn({ sites }: Baselines, frames: readonly Frame[]): Baseline | undefined {
  return sites[siteOf(frames)];
}

export async function setBaseline(
  panel: Panel,
  frames: readonly Frame[],
  baseline: Baseline | undefined,
): Promise<void> {
  // A file that is no contract is refused before it replaces one.
  if (baseline) contractOf(baseline);
  const baselines = baselinesOf(panel);
  await baselines.loaded;
  baselines.setState(({ sites }) => ({ sites: { ...sites, [siteOf(frames)]: baseline } }));
}

const contracts = new WeakMap<Baseline, ToolsFile>();

export function contractOf(baseline: Baseline): ToolsFile {
  const contract = contracts.get(baseline) ?? readToolsFile(baseline.file, baseline.name);
  contracts.set(baseline, contract);
  return contract;
}
