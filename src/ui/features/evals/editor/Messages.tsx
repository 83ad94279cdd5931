import type { ReactNode } from 'react';
import type { EvalMessage } from '../../../../core/runs/evals/file/case.ts';
import type { ExactObject } from '../../../../core/runs/evals/file/exact.ts';
import type { Path } from '../../../../core/base/json/pointer.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import { AddButton, ItemButtons } from './Controls.tsx';
import { toSource, useEditing } from './editing.ts';
import { JsonField, TextField } from './Field.tsx';
import { toolNames } from './suggestions.ts';

interface MessagesProps {
  path: Path;
  messages: EvalMessage[];
  tools: Tool[];
}

export function Messages({ path, messages, tools }: MessagesProps): ReactNode {
  const { source, act } = useEditing();
  const last = messages.at(-1);
  const add = (focus: string, ...added: ExactObject[]): void => {
    const next = added.reduce(
      (each, fields) => each.insert(path, Infinity, toSource(fields)),
      source,
    );
    act(next, [...path, messages.length, focus]);
  };
  const role = last?.type === 'message' && last.role === 'user' ? 'model' : 'user';
  const place = (index: number) => (index in messages ? { list: path, index } : undefined);
  return (
    <>
      {messages.map((message, index) => (
        <div key={index} className="eval-item" role="group" aria-label={`Message ${index + 1}`}>
          <Message path={[...path, index]} message={message} tools={tools}>
            <ItemButtons
              path={[...path, index]}
              noun="the message"
              up={place(index - 1)}
              down={place(index + 1)}
            />
          </Message>
        </div>
      ))}
      <div className="eval-adders">
        <AddButton
          owner={path}
          onClick={() => add('content', { role, type: 'message', content: '' })}
        >
          Message
        </AddButton>
        <AddButton
          onClick={() =>
            add(
              'name',
              { role: 'model', type: 'functioncall', name: '', arguments: {} },
              { role: 'user', type: 'functionresponse', name: '', response: { result: '' } },
            )
          }
        >
          Earlier call
        </AddButton>
      </div>
    </>
  );
}

interface MessageProps {
  path: Path;
  message: EvalMessage;
  tools: Tool[];
  children: ReactNode;
}

function Message({ path, message, tools, children: buttons }: MessageProps): ReactNode {
  const { source, act } = useEditing();
  if (message.type === 'message') {
    return (
      <>
        <div className="row">
          <select
            aria-label="Role"
            value={message.role}
            onChange={({ target }) => act(source.set([...path, 'role'], toSource(target.value)))}
          >
            <option value="user">User says</option>
            <option value="model">Model says</option>
          </select>
          <span className="grow" />
          {buttons}
        </div>
        <TextField
          label="Text"
          path={[...path, 'content']}
          value={message.content}
          placeholder={message.role === 'user' ? 'What the user asks for' : undefined}
        />
      </>
    );
  }
  const isCall = message.type === 'functioncall';
  return (
    <>
      <div className="row">
        <span className="quiet">{isCall ? 'Called' : 'Answer of'}</span>
        <TextField
          label="Tool"
          path={[...path, 'name']}
          value={message.name}
          isCode
          placeholder="tool"
          suggestions={toolNames(tools)}
        />
        {buttons}
      </div>
      <JsonField
        label={isCall ? 'Arguments as JSON' : 'Response as JSON'}
        path={[...path, isCall ? 'arguments' : 'response']}
      />
    </>
  );
}
