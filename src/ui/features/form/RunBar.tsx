import { Eye, Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { Button } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import type { Problems } from './problems.ts';
import { holdsWrites, type RunMode } from './run-draft.ts';

const SHORTCUT = navigator.userAgent.includes('Mac') ? '⌘ Enter' : 'Ctrl+Enter';

interface RunBarProps {
  disabled: boolean;
  canPreview: boolean;
  /** False while the draft holds text that is not a value, such as an unfinished number. */
  isSendable: boolean;
  problems: Problems;
  onRun: (mode: RunMode) => void;
  /** Notices about the next run. They stay in view with the buttons. */
  children: ReactNode;
}

export function RunBar({
  disabled,
  canPreview,
  isSendable,
  problems,
  onRun,
  children,
}: RunBarProps): ReactNode {
  const offersAnyway = useStore(problems, (all) => all.length > 0) && isSendable;
  const holding = holdsWrites(usePanel());
  const isHolding = useStore(holding);
  return (
    <div className="row wrap run-bar">
      {children}
      <Button
        type="submit"
        variant="primary"
        icon={Play}
        disabled={disabled}
        aria-keyshortcuts="Control+Enter Meta+Enter"
        data-agent-action="tool.run"
      >
        Run
      </Button>
      {canPreview && (
        <Button
          icon={Eye}
          disabled={disabled}
          title="Calls the tool with dryRun: true"
          data-agent-action="tool.preview"
          onClick={() => onRun('preview')}
        >
          Preview
        </Button>
      )}
      <label
        className="row"
        title="Shows you each request with which the tool writes, before it is sent"
      >
        <input
          type="checkbox"
          checked={isHolding}
          data-agent-action="tool.hold-writes"
          onChange={({ target }) => holding.setState(target.checked, true)}
        />
        Hold writes
      </label>
      {offersAnyway ? (
        <Button
          disabled={disabled}
          title="The browser does not validate arguments: see how the tool handles invalid input"
          data-agent-action="tool.send-anyway"
          onClick={() => onRun('anyway')}
        >
          Send anyway
        </Button>
      ) : (
        <kbd className="quiet">{SHORTCUT}</kbd>
      )}
    </div>
  );
}
