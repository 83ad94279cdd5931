import type { ReactNode } from 'react';
import type { EvalCase } from '../../../../core/runs/evals/file/case.ts';
import type { Path } from '../../../../core/base/json/pointer.ts';
import { listTools } from '../../../../core/tools/host.ts';
import { useActiveTab, useFrames } from '../../../hooks.ts';
import { Assertions } from './Assertions.tsx';
import './CaseEditor.css';
import { useEditing } from './editing.ts';
import { Members } from './Expectations.tsx';
import { Field, TextField } from './Field.tsx';
import { Messages } from './Messages.tsx';

export function CaseEditor({ index, evalCase }: { index: number; evalCase: EvalCase }): ReactNode {
  const { source } = useEditing();
  const frames = useFrames(useActiveTab());
  const tools = listTools(frames);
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
      <div className="row">
        <h2>Page</h2>
        <PageField path={[index, 'url']} url={evalCase.url} shown={frames[0]?.url} />
      </div>
      <h2>Conversation</h2>
      <Messages path={[index, 'messages']} messages={evalCase.messages} tools={tools} />
      <h2>Expected calls, in order</h2>
      {evalCase.expected.members.length === 0 && (
        <p className="quiet">
          {evalCase.allowsAnyCalls
            ? 'Any: only the page at the end counts.'
            : 'None: the case passes if the model calls no tool.'}
        </p>
      )}
      <Members path={[index, 'expectedCall']} group={evalCase.expected} tools={tools} />
      <h2>The page at the end</h2>
      <Assertions path={[index, 'assertions']} assertions={evalCase.assertions} />
    </div>
  );
}

/** The case's own `url`. An emptied field takes it out of the file. */
function PageField({ path, url, shown }: { path: Path; url?: string; shown?: string }): ReactNode {
  const { source, type } = useEditing();
  const commit = (text: string): string => {
    const typed = text.trim();
    if (typed) type(path, source.set(path, JSON.stringify(typed)));
    else if (source.get(path) !== undefined) type(path, source.remove(path));
    return typed;
  };
  const front = shown?.startsWith('http') ? URL.parse(shown)?.pathname : undefined;
  return (
    <Field
      label="The page on which the case starts"
      path={path}
      value={url ?? ''}
      placeholder="The start page, or a path such as /cart"
      suggestions={front ? [front] : []}
      onCommit={commit}
    />
  );
}
