import { Download, Sparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import {
  CODE_STYLES,
  codeOfDraft,
  stylesOf,
  type CodeStyle,
} from '../../../core/runs/suggest/code/modules.ts';
import type { Draft } from '../../../core/runs/suggest/draft.ts';
import type { DraftedTask } from '../../../core/runs/suggest/draft-task.ts';
import { rewordDraft } from '../../../core/runs/suggest/reword.ts';
import { TOOL_NAME } from '../../../core/tools/tool.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { CopyButton } from '../../components/CopyButton.tsx';
import { EffectBadge } from '../../components/EffectBadge.tsx';
import { Labelled } from '../../components/Labelled.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { saveFile } from '../../save-file.ts';
import type { Tab } from '../../services.ts';
import { currentModel } from '../model/model-settings.ts';
import { maskerOf } from '../secrets/masker.ts';
import { Proving } from './Proving.tsx';
import { editDraft } from './recording.ts';
import { useWork } from './use-work.ts';

export function DraftEditor({ tab, task }: { tab: Tab; task: DraftedTask }): ReactNode {
  const panel = usePanel();
  const { draft } = task;
  const { name, description, effect, notes } = draft;
  const isNamed = TOOL_NAME.test(name);
  const { start, stop, failure } = useWork();
  const reword = async (signal: AbortSignal): Promise<void> => {
    const model = await currentModel(panel);
    if (!model) throw new Error('Set up a model in the Prompt tab first.');
    editDraft(panel, await rewordDraft(model, maskerOf(panel).value(draft), signal));
  };
  return (
    <section className="scroll stack padded draft-editor" aria-label="Draft">
      <Labelled label="Name" hint={!isNamed && 'Use 1 to 128 letters, digits, “_”, “-” and “.”.'}>
        {(props) => (
          <input
            {...props}
            className="code"
            spellCheck={false}
            aria-invalid={!isNamed}
            value={name}
            onChange={({ target }) => editDraft(panel, { name: target.value })}
          />
        )}
      </Labelled>
      <Labelled label="Description">
        {(props) => (
          <textarea
            {...props}
            value={description}
            onChange={({ target }) => editDraft(panel, { description: target.value })}
          />
        )}
      </Labelled>
      <div className="row wrap">
        <EffectBadge effect={effect} />
        <span className="grow" />
        <Button
          variant="quiet"
          icon={Sparkles}
          title="Sends the name, the description and the schema to your model"
          data-agent-action="record.reword"
          onClick={stop ?? (() => start(reword))}
        >
          {stop ? 'Stop asking' : 'Improve with a model'}
        </Button>
      </div>
      {failure && <Notice tone="error">{failure}</Notice>}
      {notes.map((note) => (
        <Notice key={note} tone="warning">
          {note}
        </Notice>
      ))}
      {isNamed && <Proving tab={tab} task={task} />}
      {isNamed && <Code draft={draft} />}
    </section>
  );
}

function Code({ draft }: { draft: Draft }): ReactNode {
  const masker = maskerOf(usePanel());
  const [chosen, setChosen] = useState<CodeStyle>('plain');
  const styles = stylesOf(draft);
  const style = styles.includes(chosen) ? chosen : 'plain';
  const code = masker.output(codeOfDraft(draft, style));
  return (
    <>
      <div className="row wrap" role="group" aria-label="Write it as">
        {styles.map((each) => (
          <Button
            key={each}
            variant="quiet"
            aria-pressed={each === style}
            onClick={() => setChosen(each)}
          >
            {CODE_STYLES[each]}
          </Button>
        ))}
        <span className="grow" />
        <CopyButton label="Copy the code" text={() => code} />
        <IconButton
          icon={Download}
          label="Save the code"
          data-agent-action="record.save"
          onClick={() =>
            saveFile(
              `${draft.name}.${style === 'form' ? 'html' : 'js'}`,
              [code],
              style === 'form' ? 'text/html' : 'text/javascript',
            )
          }
        />
      </div>
      <section className="draft-code" aria-label="Code" tabIndex={0}>
        <pre>{code}</pre>
      </section>
    </>
  );
}
