import { useMemo, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { effectLabel, EFFECTS, isEffect, type EffectLabel } from '../../../core/tools/effect.ts';
import { toManifestTool } from '../../../core/tools/manifest.ts';
import { describeFrame } from '../../../core/tools/same-tool.ts';
import { contextCost, toolKey, type Tool } from '../../../core/tools/tool.ts';
import { count } from '../../../core/base/text.ts';
import { CopyButton } from '../../components/CopyButton.tsx';
import { usePanel } from '../../hooks.ts';
import { withEffect } from '../../settings.ts';
import { JsonTree } from '../result/JsonTree.tsx';
import { RegisteredAt } from '../source/RegisteredAt.tsx';

const UNKNOWN = 'unknown until the page reloads';

const NO_DECLARATION: Partial<Record<EffectLabel, string>> = {
  undeclared: 'undeclared, so a write',
  unknown: UNKNOWN,
};

export function ToolDetails({ tool }: { tool: Tool }): ReactNode {
  const facts = {
    Origin: tool.origin,
    In: tool.frame && describeFrame(tool.frame),
    Registered: tool.form
      ? `by <form toolname="${tool.name}">`
      : tool.registeredAt && <RegisteredAt tool={tool} />,
    Scope: tool.partial ? UNKNOWN : tool.scope,
    Hints: Object.keys(tool.annotations ?? {})
      .filter((key) => tool.annotations?.[key] === true)
      .join(', '),
    Context: `about ${count(contextCost(tool), 'token')} in each model request`,
  };
  const descriptor = (): string => JSON.stringify(toManifestTool(tool), undefined, 2);
  return (
    <div className="stack tool-details">
      <dl className="tool-facts">
        {Object.entries(facts).map(
          ([term, text]) =>
            text && (
              <div key={term}>
                <dt className="quiet">{term}</dt>
                <dd>{text}</dd>
              </div>
            ),
        )}
        <div>
          <dt className="quiet">Effect</dt>
          <dd>
            <EffectChoice tool={tool} />
          </dd>
        </div>
      </dl>
      <Schema label="Input schema" schema={tool.inputSchema} />
      <Schema label="Output schema" schema={tool.outputSchema} />
      <div>
        <CopyButton labelled label="Copy tool as JSON" text={descriptor} />
      </div>
    </div>
  );
}

function Schema({ label, schema }: { label: string; schema: unknown }): ReactNode {
  const text = useMemo(() => schema !== undefined && JSON.stringify(schema), [schema]);
  return (
    text && (
      <div>
        <h3>{label}</h3>
        <JsonTree label={label} text={text} />
      </div>
    )
  );
}

function EffectChoice({ tool }: { tool: Tool }): ReactNode {
  const { settings } = usePanel();
  const key = toolKey(tool);
  const own = useStore(settings, ({ effects }) => effects[key]);
  const declared = effectLabel(tool);
  return (
    <select
      aria-label="Effect on this site"
      value={own ?? ''}
      onChange={({ target: { value } }) =>
        settings.setState(withEffect(key, isEffect(value) ? value : undefined))
      }
    >
      <option value="">{NO_DECLARATION[declared] ?? `${declared}, as declared`}</option>
      {EFFECTS.map((effect) => (
        <option key={effect} value={effect}>
          treat as {effect}
        </option>
      ))}
    </select>
  );
}
