import { Download, GitCompareArrows, SlidersHorizontal, X, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { AuditFinding } from '../../../core/runs/lint/audit.ts';
import { PRESETS, type Preset } from '../../../core/runs/lint/rule.ts';
import { count } from '../../../core/base/text.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { OpenFileButton } from '../../components/OpenFileButton.tsx';
import { usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { openConfig, openContract, saveContract } from './audit-files.ts';
import { auditSettingsOf } from './audit-settings.ts';
import { baselineIn, baselinesOf, contractOf, setBaseline, type Baseline } from './baselines.ts';
import { ConfirmBreaking, type BreakingQuestion } from './ConfirmBreaking.tsx';
import { ContractRoutes } from './ContractRoutes.tsx';
import { driftIn, type Report } from './report.ts';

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
  const baseline = baselineIn(useStore(baselinesOf(panel)), tab.host.frames());
  // The audit has read it, or else says why it could not.
  const routes = baseline && report?.comparedWith && contractOf(report.comparedWith).routes;
  const [isSaving, setSaving] = useState(false);
  const [question, setQuestion] = useState<BreakingQuestion>();
  const ask = (changes: AuditFinding[]): Promise<boolean> =>
    new Promise<boolean>((answer) => setQuestion({ changes, answer })).finally(() =>
      setQuestion(undefined),
    );
  const save = (): void => {
    if (isSaving) return;
    setSaving(true);
    attempt(saveContract(panel, tab, ask).finally(() => setSaving(false)));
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
      {question && <ConfirmBreaking {...question} />}
      {configName && (
        <InUse
          icon={SlidersHorizontal}
          name={configName}
          dropLabel="Stop using this config"
          onDrop={() =>
            settings.setState({ rules: undefined, clients: undefined, configName: undefined })
          }
        >
          sets {count(Object.keys(rules).length, 'rule')}
        </InUse>
      )}
      {baseline && (
        <InUse
          icon={GitCompareArrows}
          name={baseline.name}
          dropLabel="Stop comparing"
          onDrop={() => attempt(setBaseline(panel, tab.host.frames(), undefined))}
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
  if (report?.comparedWith !== baseline || report.pending) return 'comparing…';
  const { changes, breaking } = driftIn(report);
  const found = `${count(changes.length, 'change')}, ${breaking.length} breaking`;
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
