import { createStore } from 'zustand';
import { messageOf } from '../../../core/base/errors.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { learnLogin } from '../../../core/calls/call-secrets.ts';
import { CONFIG_FILE, CONFIG_SCHEMA, CONTRACT_FILE } from '../../../core/runs/config/file-names.ts';
import type { Contract } from '../../../core/runs/contract/contract.ts';
import { withoutSecretQuery } from '../../../core/runs/contract/contract.ts';
import { maskedContract } from '../../../core/runs/contract/masked-contract.ts';
import { pathOf } from '../../../core/runs/contract/paths.ts';
import { mapApp } from '../../../core/runs/map/map-app.ts';
import { readRoutes } from '../../../core/runs/map/visit.ts';
import { fileText } from '../../../core/secrets/file-text.ts';
import { distinctGaps, type Gap } from '../../../core/tools/gaps.ts';
import { bareRoute, routeLabel } from '../../../core/tools/route.ts';
import { perPanel, type Panel } from '../../panel.ts';
import { saveFile } from '../../save-file.ts';
import type { Tab } from '../../services.ts';
import { schemaJobsOf } from '../../workers/schema-jobs.ts';
import { guardSettingsLoaded } from '../reads/read-requests.ts';
import { loadMasker } from '../secrets/masker.ts';
import { appIn } from './tab-app.ts';

/** All of it is masked. */
export interface MappedApp {
  url: string;
  /** Every route that was found. */
  found: Contract;
  /** The routes that belong in a config, as `init` saves them. Absent if the map did not finish. */
  contract?: Contract;
  gaps: Gap[];
}

export interface Mapping {
  running?: { stop: () => void; loads: number; route?: string };
  result?: MappedApp;
  failure?: string;
}

/** The map that the Audit tab shows, until it is closed. */
export const mappingOf = perPanel(() => createStore<Mapping | undefined>(() => undefined));

/** Maps the app of a tab from its page on. Writes are rehearsed. */
export async function mapTab(panel: Panel, tab: Tab): Promise<void> {
  const store = mappingOf(panel);
  if (store.getState()?.running) return;
  const stopper = new AbortController();
  const { signal } = stopper;
  const stop = (): void => stopper.abort();
  let loads = 0;
  store.setState({ running: { stop, loads } }, true);
  const [masker] = await Promise.all([loadMasker(panel), guardSettingsLoaded(panel)]);
  const work = async (): Promise<MappedApp> => {
    const { url } = tab.host.frames()[0]!;
    await learnLogin(masker, tab.host, true);
    const app = appIn(panel, tab, signal, (route) =>
      store.setState({ running: { stop, loads: ++loads, route: masker.text(routeLabel(route)) } }),
    );
    const start = withoutSecretQuery({ path: pathOf(url, true) }, masker);
    const map = await mapApp(app, [start], {
      approval: { usersBrowser: true },
      exclude: [],
      mostPages: LIMITS.mapPages,
      jobs: schemaJobsOf(panel),
    });
    // The contract is read as lint will read it.
    const readings = await readRoutes(
      app,
      map.worthSaving.map((route) => withoutSecretQuery(bareRoute(route), masker)),
    );
    signal.throwIfAborted();
    const gaps = masker.value(
      distinctGaps([...map.gaps, ...readings.flatMap((reading) => reading.gaps)]),
    );
    const whole = readings.flatMap(({ part, gaps: own }) => (own.length === 0 ? part! : []));
    const isSavable =
      readings[0]?.gaps.length === 0 &&
      !gaps.some(({ unfinished }) => unfinished) &&
      whole.some(({ tools }) => tools.length > 0);
    return {
      url: masker.text(new URL(start.path, url).href),
      found: maskedContract(masker, map.routes),
      contract: isSavable ? maskedContract(masker, whole) : undefined,
      gaps,
    };
  };
  try {
    store.setState(
      {
        result: await panel.during({ view: 'audit', label: 'The app is being mapped', stop }, work),
      },
      true,
    );
  } catch (error) {
    store.setState(
      { failure: signal.aborted ? 'The map was stopped.' : masker.text(messageOf(error)) },
      true,
    );
  }
}

export async function saveProjectFile(
  panel: Panel,
  { url, contract }: MappedApp,
  name: string,
): Promise<void> {
  const config = {
    $schema: `./${CONFIG_SCHEMA}`,
    version: 1,
    url,
    contract: CONTRACT_FILE,
    routes: contract!.routes.map(bareRoute),
  };
  saveFile(name, [fileText(await loadMasker(panel), name === CONFIG_FILE ? config : contract!)]);
}
