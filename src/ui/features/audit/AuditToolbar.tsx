import { Download, GitCompareArrows, SlidersHorizontal, X, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { PRESETS, type Preset } from '../../../core/lint/rule.ts';
import { count } from '../../../core/wording.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { OpenFileButton } from '../../components/OpenFileButton.tsx';
import { usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { openConfig, openContract, saveContract, setBaseline } from './audit-files.ts';
import { auditSettingsOf, baselinesOf, siteOf, type Baseline } from './audit-settings.ts';
import { ContractRoutes } from './ContractRoutes.tsx';
import type { Report } from './report.ts';

interface AuditToolbarProps {
  tab: Tab;
  report: Report | undefined;
  /** Shows why an action failed. */
  attempt: (action: Promise<void>) => void;
}

export function AuditToolbar({ tab, report, attempt }: AuditToolbarProps): ReactNode {
  const panel = usePanel();
  const settings = auditSettingsOf(panel);
  const { preset, rules = {}, configName } = useStore(settings);
  const baseline = useStore(baselinesOf(panel))[siteOf(tab.host.frames())];
  const routes = baseline?.contract.routes;
  const [isSaving, setSaving] = useState(false);
  const save = (): void => {
    if (isSaving) return;
    setSaving(true);
    attempt(saveContract(panel, tab).finally(() => setSaving(false)));
  };
  return (
    <>
      <div className="toolbar wrap">
        <select
          aria-label="Preset"
          value={preset}
          onChange={({ target }) => settings.setState({ preset: target.value as Preset })}
        >
          {PRESETS.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <OpenFileButton
          label="Open a config file"
          accept=".json,.jsonc"
          onFile={(file) => attempt(openConfig(panel, file))}
        />
        <span className="grow" />
        <Button
          icon={Download}
          aria-label="Save the contract"
          title="Put this page's tools and actions into the site's contract, and download it"
          data-agent-action="audit.save"
          aria-disabled={isSaving}
          onClick={save}
        >
          {isSaving ? 'Saving…' : 'Save'}
        </Button>
        <OpenFileButton
          labelled
          label="Compare"
          accept=".json,.jsonc"
          onFile={(file) => attempt(openContract(panel, tab, file))}
        />
      </div>
      {configName && (
        <InUse
          icon={SlidersHorizontal}
          name={configName}
          dropLabel="Stop using this config"
          onDrop={() => settings.setState({ rules: undefined, configName: undefined })}
        >
          sets {count(Object.keys(rules).length, 'rule')}
        </InUse>
      )}
      {baseline && (
        <InUse
          icon={GitCompareArrows}
          name={baseline.name}
          dropLabel="Stop comparing"
          onDrop={() => setBaseline(panel, tab.host.frames(), undefined)}
        >
          {rules['contract-drift'] === 'off'
            ? 'contract-drift is off'
            : describeDrift(report, baseline)}
        </InUse>
      )}
      {routes && <ContractRoutes routes={routes} frames={report?.frames ?? tab.host.frames()} />}
    </>
  );
}

function describeDrift(report: Report | undefined, baseline: Baseline): string {
  if (report?.baseline !== baseline.contract || report.pending) return 'comparing…';
  const changes = report.findings.filter(({ rule }) => rule === 'contract-drift');
  // Not by severity, which a config can change.
  const breaking = changes.filter(({ harmless }) => !harmless).length;
  const found = `${count(changes.length, 'change')}, ${breaking} breaking`;
  if (report.gaps.length === 0) return changes.length === 0 ? 'no drift' : found;
  return `${changes.length === 0 ? 'no change found' : found}, ${count(report.gaps.length, 'gap')}`;
}

interface InUseProps {
  icon: LucideIcon;
  name: string;
  dropLabel: string;
  onDrop: () => void;
  children: ReactNode;
}

function InUse({ icon: Icon, name, dropLabel, onDrop, children }: InUseProps): ReactNode {
  return (
    <div className="row audit-file">
      <Icon />
      <span className="code truncate" title={name}>
        {name}
      </span>
      <output className="quiet">{children}</output>
      <IconButton icon={X} label={dropLabel} onClick={onDrop} />
    </div>
  );
}
