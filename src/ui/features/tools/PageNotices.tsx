import type { ReactNode } from 'react';
import type { Frame } from '../../../core/tools/host.ts';
import type { Refusal } from '../../../core/tools/tool.ts';
import { Notice } from '../../components/Notice.tsx';
import { ReloadButton } from '../sites/ReloadButton.tsx';
import { TrustButton } from '../sites/TrustButton.tsx';

/** All that makes the list less than the whole truth about the page. */
export function PageNotices({ frames }: { frames: readonly Frame[] }): ReactNode {
  const ready = frames.filter(({ status }) => status === 'ready');
  if (ready.length === 0) return null;
  const originsOf = (test: (frame: Frame) => boolean): string[] => [
    ...new Set(frames.filter(test).map(({ origin }) => origin)),
  ];
  const hasTools = ready.some(({ tools }) => tools.length > 0);
  const notices = [
    hasTools && ready[0]?.api === 'off' && (
      <Notice key="off">
        WebMCP is off in this browser, so its own agents do not see these tools. Turn on{' '}
        <code>chrome://flags/#enable-webmcp-testing</code>.
      </Notice>
    ),
    ...ready.flatMap(({ id, refusals, notices }) => [
      ...refusals.map((refusal) => <Refused key={`${id} refused ${refusal.name}`} {...refusal} />),
      ...notices.map((text) => (
        <Notice key={`${id} ${text}`} tone="warning">
          {text}
        </Notice>
      )),
    ]),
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
    ...originsOf(({ isTop, api }) => !isTop && api === 'blocked').map((origin) => (
      <Notice key={`blocked ${origin}`} tone="warning">
        A frame from <code>{origin}</code> may not offer tools. Its iframe needs{' '}
        <code>allow="tools"</code>.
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

function Refused({ name, reason, duplicate, registeredAt }: Refusal): ReactNode {
  return (
    <Notice tone="warning">
      Registering <code>{name || '(no name)'}</code> was refused. {reason.replace(/\.?$/, '.')}
      {duplicate &&
        ' The earlier handler still runs: abort its signal when the module is disposed.'}
      {registeredAt && <div className="code quiet">{registeredAt}</div>}
    </Notice>
  );
}
