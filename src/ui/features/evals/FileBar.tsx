import { Download, FilePlus2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { IconButton } from '../../components/Button.tsx';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { OpenFileButton } from '../../components/OpenFileButton.tsx';
import { unlessDrafted, useWorkspace } from './hooks.ts';
import { Segments } from './Segments.tsx';
import { newWorkingFile, readWorkingFile } from './workspace.ts';

export function FileBar(): ReactNode {
  const workspace = useWorkspace();
  const section = useStore(workspace.place, (place) => place.section);
  return (
    <div className="toolbar evals-file-bar">
      <Segments
        label="Show"
        labels={{ cases: 'Cases', wording: 'Wording', runs: 'Runs' }}
        value={section}
        onChange={(next) => workspace.place.setState({ section: next })}
      />
      {/* A wording has a file of its own, which these controls would be mistaken for. */}
      {section !== 'wording' && <FileControls />}
    </div>
  );
}

function FileControls(): ReactNode {
  const workspace = useWorkspace();
  const { name, isEdited } = useStore(workspace.file);
  const { undoable, incoming } = useStore(workspace.place);
  return (
    <>
      <span
        className="evals-file grow quiet"
        title={isEdited ? `${name} has changes that are not saved` : name}
      >
        <code className="truncate">{name}</code>
        {isEdited && <span className="evals-edited" role="img" aria-label="Not saved" />}
      </span>
      <IconButton
        icon={Undo2}
        label="Undo"
        repeatable
        disabled={undoable.length === 0}
        onClick={() => workspace.undo()}
      />
      <IconButton
        icon={FilePlus2}
        label="New file"
        onClick={() => workspace.offer(newWorkingFile())}
      />
      <OpenEvalsButton />
      <IconButton
        icon={Download}
        label="Save the file"
        data-agent-action="evals.save"
        onClick={() => unlessDrafted(workspace, () => workspace.save())}
      />
      {incoming && (
        <ConfirmDialog
          title={`Close ${name}?`}
          confirmLabel="Close without saving"
          onConfirm={() => workspace.open(incoming)}
          onCancel={() => workspace.place.setState({ incoming: undefined })}
        >
          <p>It has changes that are not saved.</p>
        </ConfirmDialog>
      )}
    </>
  );
}

export function OpenEvalsButton({ labelled }: { labelled?: boolean }): ReactNode {
  const workspace = useWorkspace();
  return (
    <OpenFileButton
      label="Open an evals file"
      accept=".json,.jsonc"
      labelled={labelled}
      onFile={(file) => workspace.attempt(async () => workspace.offer(await readWorkingFile(file)))}
    />
  );
}
