import { RotateCcw, Undo2, WandSparkles } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import { isJsonObject } from '../../../core/base/json/value.ts';
import { asForm, asJson, newDraft, type Draft } from '../../../core/calls/form/draft.ts';
import { entryOf } from '../../../core/calls/form/entry.ts';
import { argumentsSchema, type Tool } from '../../../core/tools/tool.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { Notice } from '../../components/Notice.tsx';
import { usePanel } from '../../hooks.ts';
import { schemaJobsOf } from '../../workers/schema-jobs.ts';
import { draftsOf } from './drafts.ts';
import { blankDraft } from './use-draft.ts';

/** The controls for a whole draft: Form or JSON, a sample, Undo and Reset. */
export function DraftToolbar({ tool, draft }: { tool: Tool; draft: Draft }): ReactNode {
  const panel = usePanel();
  const drafts = draftsOf(panel);
  const overwritten = useStore(drafts.of(tool), (open) => open.overwritten);
  // The message is shown only until the draft changes.
  const [refusal, setRefusal] = useState<{ draft: Draft; message: string }>();
  const isJson = draft.json !== undefined;

  const overwrite = (next: Draft | undefined): void =>
    drafts.overwrite(tool, draft, isJson ? asJson(next ?? blankDraft(tool)) : next);
  const showForm = (): void => {
    const next = asForm(draft);
    if (next) drafts.edit(tool, next);
    else
      setRefusal({
        draft,
        message: 'The form cannot show broken JSON. Fix it first, or reset it.',
      });
  };
  const fillWithSample = async (): Promise<void> => {
    try {
      const sample = await schemaJobsOf(panel).sample({ type: 'object', ...argumentsSchema(tool) });
      overwrite(newDraft(tool, entryOf(isJsonObject(sample) ? sample : {})));
    } catch (error) {
      setRefusal({ draft, message: `No sample was found. ${messageOf(error)}` });
    }
  };

  return (
    <>
      <div className="row draft-toolbar">
        <div className="row view-switch" role="group" aria-label="Edit the arguments as">
          <Button aria-pressed={!isJson} data-agent-action="form.show-form" onClick={showForm}>
            Form
          </Button>
          <Button
            aria-pressed={isJson}
            data-agent-action="form.show-json"
            onClick={() => drafts.edit(tool, asJson(draft))}
          >
            JSON
          </Button>
        </div>
        <Button
          variant="quiet"
          icon={WandSparkles}
          data-agent-action="form.sample"
          onClick={fillWithSample}
        >
          Fill with sample
        </Button>
        <IconButton
          icon={Undo2}
          label="Undo"
          aria-disabled={!overwritten}
          onClick={() => overwritten && drafts.replace(tool, overwritten)}
        />
        <IconButton
          icon={RotateCcw}
          label="Reset"
          data-agent-action="form.reset"
          onClick={() => overwrite(undefined)}
        />
      </div>
      {refusal?.draft === draft && <Notice tone="error">{refusal.message}</Notice>}
    </>
  );
}
