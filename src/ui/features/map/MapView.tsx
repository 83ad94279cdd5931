import { Download, Network, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from 'zustand';
import { count } from '../../../core/base/text.ts';
import { CONFIG_FILE, CONTRACT_FILE } from '../../../core/runs/config/file-names.ts';
import { Button, IconButton } from '../../components/Button.tsx';
import { EmptyState } from '../../components/EmptyState.tsx';
import { Notice } from '../../components/Notice.tsx';
import { useEscape } from '../../components/use-escape.ts';
import { RunButton } from '../../components/RunButton.tsx';
import { usePanel } from '../../hooks.ts';
import type { Tab } from '../../services.ts';
import { Gaps } from '../findings/Gaps.tsx';
import { Catalogue } from '../report/Catalogue.tsx';
import { MapPicture } from '../report/MapPicture.tsx';
import { mappingOf, mapTab, saveProjectFile, type MappedApp } from './mapping.ts';

export function MapButton(): ReactNode {
  const store = mappingOf(usePanel());
  return (
    <Button
      variant="quiet"
      icon={Network}
      data-agent-action="map.open"
      onClick={() => store.setState({}, true)}
    >
      Map the app
    </Button>
  );
}

/** Shows the map while it is open, or else its children. */
export function MapView({ tab, children }: { tab?: Tab; children: ReactNode }): ReactNode {
  const panel = usePanel();
  const store = mappingOf(panel);
  const mapping = useStore(store);
  useEscape(mapping?.running?.stop);
  if (!mapping) return children;
  const { running, result, failure } = mapping;
  const start = (): void => {
    if (tab?.host.frames()[0]?.status === 'ready') void mapTab(panel, tab);
    else store.setState({ failure: 'Open a page of the app in this tab, and trust it first.' });
  };
  return (
    <div className="view">
      <div className="toolbar">
        <RunButton
          icon={Network}
          actions={{ run: 'map.run', stop: 'map.stop' }}
          stop={running?.stop}
          onClick={start}
        >
          Map
        </RunButton>
        <output className="grow truncate quiet">
          {running && `${count(running.loads, 'load')} ${running.route ?? ''}`}
          {result &&
            `${count(result.found.tools.length, 'tool')} on ${count(result.found.routes.length, 'route')}`}
        </output>
        {!running && (
          <IconButton
            icon={X}
            label="Close the map"
            onClick={() => store.setState(undefined, true)}
          />
        )}
      </div>
      {failure && <Notice tone="warning">{failure}</Notice>}
      {result ? (
        <Result mapped={result} />
      ) : (
        <EmptyState icon={Network} title="Where are the app’s tools?">
          Map follows this page’s links in copies of the tab, signed in as you are. It calls reads,
          and only rehearses writes.
        </EmptyState>
      )}
    </div>
  );
}

function Result({ mapped }: { mapped: MappedApp }): ReactNode {
  const panel = usePanel();
  const { found, contract, gaps } = mapped;
  return (
    <>
      {gaps.length > 0 && <Gaps gaps={gaps} isFolded={contract !== undefined} />}
      <section className="scroll" aria-label="The app" tabIndex={0}>
        <div className="stack padded">
          <div className="row wrap">
            {Object.entries({ config: CONFIG_FILE, contract: CONTRACT_FILE }).map(
              ([noun, name]) => (
                <Button
                  key={noun}
                  icon={Download}
                  title={name}
                  disabled={!contract}
                  data-agent-action={`map.save-${noun}`}
                  onClick={() => void saveProjectFile(panel, mapped, name)}
                >
                  Save the {noun}
                </Button>
              ),
            )}
          </div>
          <p className="quiet">
            {contract
              ? 'With both in your project, “toolscope ci” guards these tools. Your login is not saved.'
              : 'There is nothing to save, since the map did not finish or found no tools.'}
          </p>
        </div>
        <h2 className="report-heading">Routes</h2>
        <MapPicture {...found} />
        <Catalogue app={found} />
      </section>
    </>
  );
}
