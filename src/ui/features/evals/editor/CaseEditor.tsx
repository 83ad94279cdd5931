import type { ReactNode } from 'react';
import type { EvalCase } from '../../../../core/evals/file/case.ts';
import { listTools } from '../../../../core/tools/host.ts';
import { useActiveTab, useFrames } from '../../../hooks.ts';
import './CaseEditor.css';
import { useEditing } from './editing.ts';
import { Members } from './Expectations.tsx';
import { TextField } from './Field.tsx';
import { Messages } from './Messages.tsx';

export function CaseEditor({ index, evalCase }: { index: number; evalCase: EvalCase }): ReactNode {
  const { source } = useEditing();
  const tools = listTools(useFrames(useActiveTab()));
  const name = JSON.parse(source.get([index, 'name']) ?? 'null') as string | null;
  return (
    <div className="eval-editor stack">
      <div className="row">
        <h2>Name</h2>
        <TextField
          label="Name"
          path={[index, 'name']}
          value={name ?? ''}
          placeholder={evalCase.name}
          suggestions={[]}
        />
      </div>
      <h2>Conversation</h2>
      <Messages path={[index, 'messages']} messages={evalCase.messages} tools={tools} />
      <h2>Expected calls, in order</h2>
      {evalCase.expected.members.length === 0 && (
        <p className="quiet">None: the case passes if the model calls no tool.</p>
      )}
      <Members path={[index, 'expectedCall']} group={evalCase.expected} tools={tools} />
    </div>
  );
}
