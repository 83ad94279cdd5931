import type { ReactNode } from 'react';
import { InputError } from '../../../../core/base/errors.ts';
import type { ExpectedCall } from '../../../../core/runs/evals/file/case.ts';
import { isConstraint } from '../../../../core/runs/evals/file/constraint.ts';
import type { Exact, ExactObject } from '../../../../core/runs/evals/file/exact.ts';
import type { Path } from '../../../../core/base/json/pointer.ts';
import type { Tool } from '../../../../core/tools/tool.ts';
import { AddButton, RemoveButton } from './Controls.tsx';
import { toSource, useEditing } from './editing.ts';
import { Field, JsonField, TextField } from './Field.tsx';
import { Matcher } from './Matcher.tsx';
import { parametersOf, toolNames, type Parameter } from './suggestions.ts';

interface CallEditorProps {
  path: Path;
  call: ExpectedCall;
  tools: Tool[];
  buttons: ReactNode;
}

export function CallEditor({ path, call, tools, buttons }: CallEditorProps): ReactNode {
  const { source, act } = useEditing();
  const at = (key: string): Path => [...path, key];
  const parameters = parametersOf(tools.find(({ name }) => name === call.functionName));
  const args: ExactObject = call.arguments ?? {};
  const isWhole: boolean = isConstraint(args);
  const add = (key: string, value: Exact): void =>
    act(source.set(at(key), toSource(value)), at(key));

  const addArgument = (): void => {
    const next = parameters.find(({ name }) => !Object.hasOwn(args, name)) ?? unnamed(args);
    const [base, row] = [
      call.arguments ? source : source.set(at('arguments'), '{}'),
      [...at('arguments'), next.name],
    ];
    const nameField = [...at('arguments'), `#${Object.keys(args).length}`];
    act(base.set(row, toSource(next.initial)), parameters.includes(next) ? row : nameField);
  };
  const matcherRow = (key: 'arguments' | 'result'): ReactNode => (
    <div className="eval-matcher">
      <span className="quiet">The {key}</span>
      <Matcher path={at(key)} subject={`the ${key}`} value={call[key]!} />
      <RemoveButton path={at(key)} noun={`the expected ${key}`} />
    </div>
  );

  return (
    <>
      <div className="row">
        <TextField
          label="Tool"
          path={at('functionName')}
          value={call.functionName}
          isCode
          placeholder="tool"
          suggestions={toolNames(tools)}
        />
        {buttons}
      </div>
      {isWhole
        ? matcherRow('arguments')
        : source
            .keys(at('arguments'))
            .map((name, position) => (
              <ArgumentRow
                key={position}
                list={at('arguments')}
                {...{ name, position, args, parameters }}
              />
            ))}
      {call.result !== undefined && matcherRow('result')}
      {call.mockOutput !== undefined && (
        <div className="eval-matcher eval-mock">
          <span
            className="quiet"
            title="What the tool answers when the CLI runs the case against a file of tools"
          >
            Mock output
          </span>
          <JsonField label="Mock output as JSON" path={at('mockOutput')} />
          <RemoveButton path={at('mockOutput')} noun="the mock output" />
        </div>
      )}
      <div className="eval-adders">
        {!isWhole && (
          <AddButton owner={path} onClick={addArgument}>
            Argument
          </AddButton>
        )}
        {call.result === undefined && (
          <AddButton onClick={() => add('result', { $any: true })}>Result</AddButton>
        )}
        {call.mockOutput === undefined && (
          <AddButton onClick={() => add('mockOutput', {})}>Mock</AddButton>
        )}
        <label className="quiet">
          <input
            type="checkbox"
            checked={call.optional}
            onChange={({ target }) =>
              act(
                target.checked ? source.set(at('optional'), 'true') : source.remove(at('optional')),
              )
            }
          />
          Optional
        </label>
      </div>
    </>
  );
}

interface ArgumentRowProps {
  list: Path;
  name: string;
  position: number;
  args: ExactObject;
  parameters: Parameter[];
}

function ArgumentRow({ list, name, position, args, parameters }: ArgumentRowProps): ReactNode {
  const { source, type } = useEditing();
  const [path, nameField] = [
    [...list, name],
    [...list, `#${position}`],
  ];
  const isFree = (each: string): boolean => each === name || !Object.hasOwn(args, each);
  const rename = (typed: string): string => {
    if (!isFree(typed)) throw new InputError(`The call already has ${typed}.`);
    type(nameField, source.renameKey(path, typed));
    return typed;
  };
  return (
    <div className="eval-matcher">
      <Field
        label="Argument"
        path={nameField}
        keyOf={path}
        value={name}
        isCode
        placeholder="argument"
        suggestions={parameters.map((each) => each.name).filter(isFree)}
        onCommit={rename}
      />
      <Matcher
        key={name}
        path={path}
        subject={name || 'the argument'}
        value={args[name]!}
        choices={parameters.find((each) => each.name === name)?.choices}
      />
      <RemoveButton path={path} noun={name || 'the argument'} owner={list.slice(0, -1)} />
    </div>
  );
}

function unnamed(args: ExactObject): Parameter {
  let name = '';
  while (Object.hasOwn(args, name)) name += '_';
  return { name, choices: [], initial: '' };
}
