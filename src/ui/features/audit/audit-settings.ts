import { createStore } from 'zustand';
import type { Grading } from '../../../core/lint/rule.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { ToolsFile } from '../../../core/tools/tools-file.ts';
import { perPanel } from '../../panel.ts';
import type { SettingsFormat } from '../../stored.ts';

interface AuditSettings extends Grading {
  /** The file that `rules` came from. */
  configName?: string;
}

export const AUDIT_SETTINGS: SettingsFormat<AuditSettings> = {
  key: 'audit',
  version: 1,
  isSettings: true,
  initial: { preset: 'recommended' },
};

export const auditSettingsOf = perPanel((panel) => panel.stored(AUDIT_SETTINGS));

export interface Baseline {
  /** The name of its file. */
  name: string;
  contract: ToolsFile;
}

/** Keyed by `siteOf`, so that switching tabs never compares a contract with another site. */
export const baselinesOf = perPanel(() =>
  createStore<Record<string, Baseline | undefined>>(() => ({})),
);

export function siteOf([top]: readonly Frame[]): string {
  return top?.origin ?? '';
}
