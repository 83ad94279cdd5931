import { createStore } from 'zustand';
import type { Grading } from '../../../core/lint/rule.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import { perPanel } from '../../panel.ts';
import type { StoredFormat } from '../../stored.ts';

interface AuditSettings extends Grading {
  /** The file that `rules` came from. */
  configName?: string;
}

export const AUDIT_SETTINGS: StoredFormat<AuditSettings> = {
  key: 'audit',
  version: 1,
  initial: { preset: 'recommended' },
};

export const auditSettingsOf = perPanel((panel) => panel.stored(AUDIT_SETTINGS));

export interface Baseline {
  /** What the user knows it by. */
  name: string;
  contract: ToolsFile;
}

/** By `siteOf`, so that a contract is never held against another site's tools by a tab switch. */
export const baselinesOf = perPanel(() =>
  createStore<Record<string, Baseline | undefined>>(() => ({})),
);

export function siteOf([top]: readonly Frame[]): string {
  return top?.origin ?? '';
}
