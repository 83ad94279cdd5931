import { Download, Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { InputError, messageOf } from '../../../core/base/errors.ts';
import { decodeFile } from '../../../core/base/json/file.ts';
import { count } from '../../../core/base/text.ts';
import { readWording, wordingText } from '../../../core/agent/wording/file.ts';
import { overridesOf, type Wording } from '../../../core/agent/wording/overrides.ts';
import { IconButton } from '../../components/Button.tsx';
import { ConfirmDialog } from '../../components/ConfirmDialog.tsx';
import { Notice } from '../../components/Notice.tsx';
import { OpenFileButton } from '../../components/OpenFileButton.tsx';
import { usePanel } from '../../hooks.ts';
import { maskerOf } from '../secrets/masker.ts';
import { saveFile } from '../../save-file.ts';
import { changeWording, useSiteWording } from './site-wordings.ts';

/** Every kept run holds a copy of its wording. */
const LARGEST_FILE = 256 * 1024;

/** The controls for a site's whole wording: its switch, and its file. */
export function WordingFile({ site }: { site: string }): ReactNode {
  const panel = usePanel();
  const { tools, isOn } = useSiteWording(site);
  const [incoming, setIncoming] = useState<{ tools: Wording; name?: string }>();
  const [error, setError] = useState<string>();
  const amount = overridesOf(tools).length;

  const replace = (next: Wording): void => {
    changeWording(panel, site, { tools: next, isOn: true });
    setIncoming(undefined);
  };
  const open = async (file: File): Promise<void> => {
    try {
      const next = await wordingIn(file);
      setError(undefined);
      if (amount === 0) replace(next);
      else setIncoming({ tools: next, name: file.name });
    } catch (failure) {
      setError(messageOf(failure));
    }
  };
  return (
    <>
      <div className="row wording-file">
        <label className="row grow">
          <input
            type="checkbox"
            checked={isOn}
            disabled={amount === 0}
            data-agent-action="wording.use"
            onChange={({ target }) => changeWording(panel, site, { isOn: target.checked })}
          />
          Use it in Prompt and Evals
        </label>
        <OpenFileButton label="Open a wording file" accept=".json,.jsonc" onFile={open} />
        <IconButton
          icon={Download}
          label="Save the wording as a file"
          disabled={amount === 0}
          data-agent-action="wording.save"
          onClick={() => saveFile('wording.json', [maskerOf(panel).output(wordingText(tools))])}
        />
        <IconButton
          icon={Trash2}
          label="Delete the wording"
          disabled={amount === 0}
          onClick={() => setIncoming({ tools: {} })}
        />
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {incoming && (
        <ConfirmDialog
          title={
            incoming.name ? `Replace your wording with ${incoming.name}?` : 'Delete your wording?'
          }
          confirmLabel={incoming.name ? 'Replace' : 'Delete'}
          onConfirm={() => replace(incoming.tools)}
          onCancel={() => setIncoming(undefined)}
        >
          <p>This deletes the {count(amount, 'description')} that you have for this site.</p>
        </ConfirmDialog>
      )}
    </>
  );
}

async function wordingIn(file: File): Promise<Wording> {
  if (file.size > LARGEST_FILE) {
    throw new InputError(
      `${file.name} exceeds the panel’s limit of 256 kB. The command line takes larger files.`,
    );
  }
  return readWording(decodeFile(new Uint8Array(await file.arrayBuffer()), file.name), file.name);
}
