import type { Grading } from '../../../core/runs/lint/rule.ts';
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
