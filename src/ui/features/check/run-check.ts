import { Consent } from '../../../core/agent/consent.ts';
import { Pipeline } from '../../../core/calls/pipeline.ts';
import type { CallStart } from '../../../core/calls/record.ts';
import { Check } from '../../../core/runs/check/check.ts';
import type { PageCopy } from '../../../core/runs/check/checked-page.ts';
import type { INPUT_JOBS, InputJobs } from '../../../core/runs/check/inputs/jobs.ts';
import { CHECK_LIMITS } from '../../../core/runs/check/options.ts';
import { openPageCopy } from '../../../core/runs/check/page-copy.ts';
import { maskReport } from '../../../core/runs/check/report.ts';
import { messageOf } from '../../../core/base/errors.ts';
import { LIMITS } from '../../../core/base/limits.ts';
import { placeOfPage } from '../../../core/tools/detour.ts';
import { listTools } from '../../../core/tools/host.ts';
import { toolKey, type Tool } from '../../../core/tools/tool.ts';
import { callObservers } from '../../../core/calls/trace/observers.ts';
import { RealWrites } from '../../../core/calls/trace/real-writes.ts';
import { perPanel, type Panel } from '../../panel.ts';
import type { Tab } from '../../services.ts';
import { JobWorker } from '../../workers/job-worker.ts';
import { schemaJobsOf } from '../../workers/schema-jobs.ts';
import { auditSettingsOf } from '../audit/audit-settings.ts';
import { guardSettingsLoaded } from '../reads/read-requests.ts';
import { toolRequestsIn } from '../../../core/runs/suggest/candidates.ts';
import { toolRequestsOf } from '../record/tool-requests.ts';
import { loadMasker } from '../secrets/masker.ts';
import { checkStateOf, loadRuns, type Write } from './check-state.ts';
import { keepRuns, registrationsOf, withRun, type CheckRun } from './results.ts';

const inputJobsOf = perPanel((): InputJobs => {
  const worker = new JobWorker<typeof INPUT_JOBS>(
    () => new Worker(new URL('./inputs-worker.ts', import.meta.url), { type: 'module' }),
    CHECK_LIMITS.inputsMs,
  );
  return {
    likelyInputs: worker.job('likelyInputs'),
    validInputs: worker.job('validInputs'),
    invalidInputs: worker.job('invalidInputs'),
    smallerInputs: worker.job('smallerInputs'),
  };
});

/** Checks a tab as its state says. The approved writes are called on this page, and the others rehearsed in a copy. */
export async function runCheck(panel: Panel, tab: Tab, approved: readonly Write[]): Promise<void> {
  const state = checkStateOf(tab);
  const { only, seed, running } = state.getState();
  if (running) return;
  const stopper = new AbortController();
  const { signal } = stopper;
  const stop = (): void => stopper.abort();
  state.setState({
    running: { stop },
    isRequested: false,
    failure: undefined,
    ...(only === undefined && { runs: [] }),
  });

  const url = tab.host.frames()[0]?.url ?? '';
  const grading = auditSettingsOf(panel);
  const name = listTools(tab.host.frames()).find((tool) => toolKey(tool) === only)?.name;
  const [masker, earlier] = await Promise.all([
    loadMasker(panel),
    loadRuns(panel, tab),
    grading.loaded,
    guardSettingsLoaded(panel),
  ]);
  const consent = new Consent({ unapproved: 'is not approved as a write' });
  for (const write of approved) consent.grant({ ...write, url });
  const writes = new RealWrites();
  const show = (): CheckRun[] => {
    const report = maskReport(masker, check.report());
    const registrations = registrationsOf(tab.host.frames());
    const runs = withRun(earlier, {
      report,
      url,
      at: Date.now(),
      only: name,
      registrations,
      writes: writes.list(masker),
    });
    state.setState({ runs });
    return runs;
  };
  const check: Check = new Check({
    jobs: inputJobsOf(panel),
    seed,
    signal,
    rules: grading.getState().rules,
    only: only === undefined ? undefined : (tool) => toolKey(tool) === only,
    consent,
    unapproved: 'may be irreversible, so it is called only if you tick it',
    onProgress(progress) {
      if (progress.tool !== state.getState().running?.progress?.tool) show();
      state.setState({ running: { stop, progress } });
    },
  });
  try {
    const restore = (): Promise<void> => tab.goto(url, signal);
    const openCopy = (): Promise<PageCopy> =>
      openPageCopy({
        make: () => panel.services.tabs.copy(tab, signal),
        enter: async ({ host }) => checkPipeline(panel, tab, host),
      });
    await panel.during({ view: 'check', tab, label: 'A check is running', stop }, () =>
      check.page({
        pipeline: checkPipeline(panel, tab, tab.host, writes),
        isUsersPage: true,
        restore,
        openCopy: openCopy,
      }),
    );
  } catch (error) {
    state.setState({ failure: masker.text(messageOf(error)) });
  }
  keepRuns(panel, tab, show());
  const sent = check.histories.flatMap(({ tool, firstCall }) =>
    toolRequestsIn(tool.name, firstCall?.attempt.record.trace?.requests),
  );
  toolRequestsOf(tab).setState((known) => (only === undefined ? sent : [...known, ...sent]), true);
  const hasLeft = placeOfPage(tab.host.frames()[0]?.url ?? '') !== placeOfPage(url);
  state.setState({ running: undefined, ...(hasLeft && { ticked: [] }) });
}

/** The log gets the real writes. A check's many reads would push the user's own calls out of it. */
function checkPipeline(panel: Panel, tab: Tab, host: Tab['host'], writes?: RealWrites): Pipeline {
  const { observing, onSend, onRecord, onUpdate, caught, readRequests } = panel.callHooks(
    panel,
    tab,
  );
  const forWrites =
    <Call extends CallStart, Done>(hook?: (call: Call, tool: Tool) => Done) =>
    (call: Call, tool: Tool): Done | undefined => {
      writes?.note(call, tool);
      return call.effect === 'read' || host !== tab.host ? undefined : hook?.(call, tool);
    };
  // A check waits less long than a single call does, unless the user has set a limit.
  const ownLimit = panel.settings.getState().callTimeoutMs;
  return new Pipeline({
    host,
    validate: schemaJobsOf(panel).validate,
    timeoutMs: () => (ownLimit === LIMITS.callTimeoutMs ? CHECK_LIMITS.callTimeoutMs : ownLimit),
    effectOf: panel.effectOf,
    caught,
    readRequests,
    observers: callObservers({ ...observing, purpose: 'stored' }),
    onSend: forWrites(onSend),
    onRecord: forWrites(onRecord),
    onUpdate: forWrites(onUpdate),
  });
}
