import type { ReactNode } from 'react';
import ModelSettings from '../model/ModelSettings.tsx';
import { TrustedSites } from '../sites/TrustedSites.tsx';
import { CallTimeout } from './CallTimeout.tsx';
import { EffectOverrides } from './EffectOverrides.tsx';
import { NotSecretFields } from './NotSecretFields.tsx';
import { ReadRequests } from './ReadRequests.tsx';
import './SettingsView.css';

const SECTIONS = [
  ['Trusted sites', TrustedSites],
  ['Model', ModelSettings],
  ['Calls', CallTimeout],
  ['Effects that you have set', EffectOverrides],
  ['Requests that only read', ReadRequests],
  ['Fields that are not secret', NotSecretFields],
] as const;

export default function SettingsView(): ReactNode {
  return (
    <div className="scroll">
      {SECTIONS.map(([title, Section]) => (
        <section key={title} className="settings-section stack padded">
          <h2>{title}</h2>
          <Section />
        </section>
      ))}
    </div>
  );
}
