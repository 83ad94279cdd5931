import { useEffect, useState, type ReactNode } from 'react';
import { MOVE_TO_DOCUMENT } from '../../../core/tools/clients/reach.ts';
import { OLD_API_BESIDE_TOOLS } from '../../../core/tools/why-no-tools.ts';
import { gapsOf } from '../../../core/tools/gaps.ts';
import type { Frame } from '../../../core/tools/host.ts';
import type { Refusal } from '../../../core/tools/tool.ts';
import { Notice } from '../../components/Notice.tsx';
import type { Tab } from '../../services.ts';
import { ReloadButton } from '../sites/ReloadButton.tsx';
import { RegisteredAt } from '../source/RegisteredAt.tsx';
import { TrustButton } from '../sites/TrustButton.tsx';

/** Says what the list of tools leaves out, and why. */
export function PageNotices({ tab, frames }: { tab: Tab; frames: readonly Frame[] }): ReactNode {
  const hasWaited = useHasWaited(tab, frames);
  const ready = frames.filter(({ status }) => status === 'ready');
  if (ready.length === 0) return null;
  const originsOf = (test: (frame: Frame) => boolean): string[] => [
    ...new Set(frames.filter(test).map(({ origin }) => origin)),
  ];
  const hasTools = ready.some(({ tools }) => tools.length > 0);
  // Frames in any other state get a notice of their own below, with a button.
  const gaps = gapsOf(
    frames.filter(({ status }) => status === 'ready' || (status === 'connecting' && hasWaited)),
  );
  const notices = [
    hasTools && ready[0]?.api === 'off' && (
      <Notice key="off">
        WebMCP is off in this browser, so its own agents do not see these tools. Turn on{' '}
        <code>chrome://flags/#enable-webmcp-testing</code>.
      </Notice>
    ),
    hasTools && ready.some(({ soughtOldApi }) => soughtOldApi) && (
      <Notice key="old" tone="warning">
        {OLD_API_BESIDE_TOOLS} {MOVE_TO_DOCUMENT}
      </Notice>
    ),
    ...ready.flatMap(({ id, refusals }) =>
      refusals.map((refusal) => (
        <Refused key={`${id} refused ${refusal.name}`} refusal={refusal} />
      )),
    ),
    ...gaps.map(({ message }) => (
      <Notice key={message} tone="warning">
        {message}
      </Notice>
    )),
    ...originsOf(({ status }) => status === 'untrusted').map((origin) => (
      <Notice
        key={`untrusted ${origin}`}
        action={
          <TrustButton origin={origin} variant="plain">
            Trust
          </TrustButton>
        }
      >
        {frames[0]?.origin === origin ? 'The page at' : 'A frame from'} <code>{origin}</code> is not
        trusted.
      </Notice>
    )),
    ...originsOf(({ isTop, status }) => !isTop && ['broken', 'outdated'].includes(status)).map(
      (origin) => (
        <Notice key={`broken ${origin}`} tone="warning" action={<ReloadButton />}>
          A frame from <code>{origin}</code> cannot be read: it failed to load, crashed or runs no
          scripts.
        </Notice>
      ),
    ),
  ].filter(Boolean);

  if (notices.length === 0) return null;
  return (
    <section className="page-notices" aria-label="About this page" tabIndex={0}>
      {notices}
    </section>
  );
}

/** Waits for the tools of each new document. Only a wait can find that a frame is busy or silent. */
function useHasWaited({ host }: Tab, frames: readonly Frame[]): boolean {
  const documents = frames
    .flatMap(({ status, documentId }) =>
      status === 'ready' || status === 'connecting' ? documentId : [],
    )
    .join();
  const [waitedFor, setWaitedFor] = useState('');
  useEffect(() => {
    if (documents === '') return;
    const stop = new AbortController();
    void host.settled(stop.signal).then(() => stop.signal.aborted || setWaitedFor(documents));
    return () => stop.abort();
  }, [host, documents]);
  return waitedFor === documents;
}

function Refused({ refusal }: { refusal: Refusal }): ReactNode {
  const { name, reason, duplicate, registeredAt } = refusal;
  return (
    <Notice tone="warning">
      Registering <code>{name || '(no name)'}</code> was refused. {reason.replace(/\.?$/, '.')}
      {duplicate &&
        ' The earlier handler still runs: abort its signal when the module is disposed.'}
      {registeredAt && (
        <div className="code quiet">
          <RegisteredAt tool={refusal} />
        </div>
      )}
    </Notice>
  );
}
