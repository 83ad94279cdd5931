import { Ban, Flag, LockOpen, TriangleAlert, Video, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Frame } from '../../../core/tools/host.ts';
import { whyNoTools } from '../../../core/tools/why-no-tools.ts';
import { Button } from '../../components/Button.tsx';
import { usePanel } from '../../hooks.ts';
import { openNewTool } from '../record/new-tool.ts';
import { CopyButton } from '../../components/CopyButton.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { PageBarrier, Waiting } from '../sites/PageBarrier.tsx';

const FLAG = 'chrome://flags/#enable-webmcp-testing';

const SNIPPET = `document.modelContext.registerTool({
  name: 'greet',
  description: 'Greets a person by name.',
  inputSchema: {
    type: 'object',
    properties: { name: { type: 'string' } },
    required: ['name'],
  },
  execute: ({ name }) => \`Hello, \${name}!\`,
});`;

/** Why the list is empty. "No tools" is said only of a page that was read, and has none. */
export function NoTools({ frames }: { frames: readonly Frame[] }): ReactNode {
  const [top] = frames;
  if (top?.status !== 'ready') return <PageBarrier top={top} />;
  switch (top.api) {
    case 'insecure':
      return (
        <EmptyState icon={LockOpen} title="This page is not secure">
          WebMCP works in secure contexts only. Serve the page over HTTPS, or from localhost.
        </EmptyState>
      );
    case 'off':
      return (
        <EmptyState
          icon={Flag}
          title="WebMCP is off in this browser"
          action={<CopyButton labelled label="Copy the flag's address" text={() => FLAG} />}
        >
          Turn on <code>{FLAG}</code>, and restart Chrome.
        </EmptyState>
      );
    case 'blocked':
      return (
        <EmptyState icon={Ban} title="This page is not allowed to offer tools">
          The browser refuses WebMCP here. Check its <code>Permissions-Policy</code> header for{' '}
          <code>tools</code>, and that it does not turn <code>Origin-Agent-Cluster</code> off.
        </EmptyState>
      );
    default:
      return frames.some(({ status }) => status === 'connecting') ? (
        <Waiting />
      ) : (
        <Empty frames={frames} />
      );
  }
}

function Empty({ frames }: { frames: readonly Frame[] }): ReactNode {
  const { cause, errors } = whyNoTools(frames);
  if (!cause) return <Snippet loading={frames[0]?.loading} />;
  const list = errors.length > 0 && <pre className="tool-snippet">{errors.join('\n\n')}</pre>;
  return (
    <EmptyState
      icon={TriangleAlert}
      title="No tools yet"
      action={
        <>
          {list}
          <RecordButton />
        </>
      }
    >
      {cause}
    </EmptyState>
  );
}

function RecordButton(): ReactNode {
  const panel = usePanel();
  return (
    <Button
      variant="primary"
      icon={Video}
      data-agent-action="record.open"
      onClick={() => openNewTool(panel)}
    >
      Record a task
    </Button>
  );
}

function Snippet({ loading }: { loading?: boolean }): ReactNode {
  const snippet = (
    <>
      <RecordButton />
      <p className="quiet">Or paste this into its console, and the tool shows here at once.</p>
      <pre className="tool-snippet">{SNIPPET}</pre>
      <CopyButton labelled label="Copy snippet" text={() => SNIPPET} />
    </>
  );
  return (
    <div className={loading ? 'view appears-late' : 'view'}>
      <EmptyState icon={Wrench} title="No tools yet" action={snippet}>
        {loading ? 'The page is still loading.' : 'The page has registered none.'} Do a task in it
        once, and Toolscope drafts the tool.
      </EmptyState>
    </div>
  );
}
