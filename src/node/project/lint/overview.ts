import type { Json } from '../../../core/base/json/value.ts';
import {
  contractChanges,
  type ContractChanges,
} from '../../../core/runs/export/contract-changes.ts';
import type { Overview } from '../../../core/runs/export/full-report.ts';
import { readToolsFile, type ToolsFile } from '../../../core/tools/tools-file.ts';
import { routeToCompare } from '../../../core/runs/contract/contract.ts';
import { readBaseline, type TargetResult } from '../../reports/lint-result.ts';
import type { Project } from '../project.ts';

/** A contract to compare with, and what a report calls it. */
export interface Earlier {
  file: ToolsFile;
  name: string;
}

/** The tools of the linted targets and, for a single one, how they have changed. */
export async function overviewOf(
  project: Project,
  targets: readonly TargetResult[],
  given: Earlier | undefined,
): Promise<Overview> {
  const [only] = targets.length === 1 ? targets : [];
  if (!only?.app) {
    const tools = targets.flatMap(({ app }) => app?.tools ?? []);
    return { app: { version: 1, tools, actions: [] } };
  }
  const { app, kind, spec, saved } = only;
  const earlier = given ?? (saved && { file: saved, name: project.config.contract! });
  if (!earlier) return { app };
  // A session has only a file's tools, and the file may have routes and roles too.
  const now = kind === 'file' && spec !== '-' ? await readBaseline(spec) : asFile(app);
  const isOnePage = kind === 'page' && !now.routes && URL.canParse(spec);
  const route = isOnePage && routeToCompare(earlier.file.routes ?? [], spec, now.tools);
  return { app, changes: changesFrom(project, { ...earlier, file: route || earlier.file }, now) };
}

export function asFile(app: NonNullable<Overview['app']>): ToolsFile {
  return readToolsFile(JSON.parse(JSON.stringify(app)) as Json, 'The tools');
}

/** Masking comes first, since the comparison splits a secret into words that no masker would know. */
export function changesFrom(
  { masker }: Project,
  { file, name }: Earlier,
  now: ToolsFile,
): ContractChanges {
  return contractChanges(masker.value(file), masker.value(now), masker.text(name));
}
