import { Ban, Hourglass, RefreshCw, ShieldQuestion, Unplug } from 'lucide-react';
import type { ReactNode } from 'react';
import { describePattern, FILE_ORIGIN, isLoopback, patternOf } from '../../../core/base/sites.ts';
import type { Frame } from '../../../core/tools/host.ts';
import { EmptyState } from '../../components/EmptyState.tsx';
import './PageBarrier.css';
import { ReloadButton } from './ReloadButton.tsx';
import { TrustButton } from './TrustButton.tsx';

/** Why the top frame cannot be read, and what to do about it. */
export function PageBarrier({ top }: { top: Frame | undefined }): ReactNode {
  switch (top?.status) {
    case 'untrusted':
      return <Untrusted origin={top.origin} />;
    case 'restricted':
      return (
        <EmptyState icon={Ban} title="Extensions cannot read this page">
          Chrome keeps them out of its own pages, empty tabs and the Web Store. Open a website in
          this tab.
        </EmptyState>
      );
    case 'broken':
      return (
        <EmptyState
          icon={Unplug}
          title="This page failed to load, or crashed"
          action={<ReloadButton />}
        >
          Check that its server is running, and reload it.
        </EmptyState>
      );
    case 'outdated':
      return (
        <EmptyState icon={RefreshCw} title="Reload this page" action={<ReloadButton />}>
          Toolscope was updated while the page was open, and can read it again after a reload.
        </EmptyState>
      );
    default:
      return <Waiting />;
  }
}

/** Most pages answer within a frame or two, so this fades in only if one does not. */
export function Waiting(): ReactNode {
  return (
    <div className="view appears-late">
      <EmptyState icon={Hourglass} title="Waiting for the page" action={<ReloadButton />}>
        It is still loading, busy, showing a dialog or paused in the debugger.
      </EmptyState>
    </div>
  );
}

function Untrusted({ origin }: { origin: string }): ReactNode {
  const buttons = (
    <div className="row wrap">
      <TrustButton origin={origin} />
      {origin !== FILE_ORIGIN && isLoopback(origin) && (
        <TrustButton origin={origin} anyPort variant="plain">
          On any port
        </TrustButton>
      )}
    </div>
  );
  return (
    <EmptyState icon={ShieldQuestion} title="This site is not trusted" action={buttons}>
      Toolscope runs nothing on <code>{describePattern(patternOf(origin))}</code> until you trust
      it. Chrome will ask you to allow this, and you can revoke it in Settings.
    </EmptyState>
  );
}
