import type { HostMessage, ProbeMessage } from '../core/calls/protocol/messages.ts';
import { fromChunks, toChunks } from '../core/calls/protocol/wire.ts';
import { LIMITS } from '../core/base/limits.ts';
import { clip } from '../core/base/text.ts';
import { watchRequests } from './activity/requests.ts';
import { watchScripts } from './activity/scripts.ts';
import { watchServiceWorkers } from './activity/service-workers.ts';
import { watchTimers } from './activity/timers.ts';
import { setWatched } from './attention.ts';
import { clearTimer, setTimer, stringify } from './builtins.ts';
import { Catalog, type ToolSourceReader } from './catalog.ts';
import { claim, emit, listen } from './channel.ts';
import { watchDialogs } from './dialogs.ts';
import { Guard } from './guard/guard.ts';
import { installGuard } from './guard/install.ts';
import { seal } from './guard/seal.ts';
import { submitWaitingForms } from './sources/form-calls.ts';
import { HostCalls } from './host-calls.ts';
import { linkedData, loaded, parsed } from './lifecycle.ts';
import { leavingNow, wasInterrupted, watchNavigation } from './navigation.ts';
import { cachedHtml, loadedScripts } from './loaded-scripts.ts';
import { returned } from './outcomes.ts';
import { Reporter } from './reporter.ts';
import { storedValues } from './secrets/stored-values.ts';
import { agentToolsSource } from './sources/agent-tools.ts';
import { modelContextSource } from './sources/model-context.ts';
import { watchOneWayRequests } from './one-way-requests.ts';
import { watchConsole } from './trace/errors.ts';
import { watchStorage } from './trace/storage.ts';
import { visibleTexts } from './trace/visible-text.ts';
import { watchUncaught } from './uncaught.ts';

/** For what gives no event, such as `window.__agentTools`. Only while a host listens. */
const LOOK_EVERY_MS = 400;

/**
 * Runs in the page's own world, before its scripts where it can.
 * Gives the signal of its retirement, or nothing if the document has a probe already.
 */
export function startProbe({
  hostSeesRequests,
}: {
  hostSeesRequests: boolean;
}): AbortSignal | undefined {
  const retired = claim('probe');
  if (!retired) return undefined;

  // A command is there before its page.
  setWatched(hostSeesRequests);
  const catalog = new Catalog();
  const send = (message: ProbeMessage): void => {
    for (const chunk of toChunks(message, stringify)) emit('from-probe', chunk);
  };
  const count = (tools: number): void => emit('count', tools);
  const reporter = new Reporter(catalog, {
    count,
    send(message) {
      if (message.type === 'observed') calls.tellPasswords();
      send(message);
    },
  });
  const reply = (message: ProbeMessage): void => {
    reporter.flush();
    send(message);
  };
  const guard = new Guard(catalog.tracer, send);
  const calls: HostCalls = new HostCalls(catalog, guard, reply);
  const sources: ToolSourceReader[] = [modelContextSource(catalog), agentToolsSource(catalog)];
  const look = (thorough = false): Promise<unknown> =>
    Promise.allSettled(sources.map((source) => source.look(thorough)));

  const { activity, tracer } = catalog;
  watchNavigation(retired);
  watchTimers(activity, tracer, guard);
  watchRequests(activity, tracer, guard);
  watchServiceWorkers(activity);
  if (!hostSeesRequests) watchScripts(activity, retired);
  watchUncaught(catalog, retired);
  watchDialogs(tracer);
  watchConsole(tracer);
  watchStorage(tracer);
  watchOneWayRequests(tracer, retired);
  installGuard(guard, tracer, retired);
  activity.work.onLateEnd = () => catalog.onChange();
  const hasLoaded = activity.work.begin({ label: 'it had not finished loading' });
  void parsed().then(() => look());
  void loaded().then(async () => {
    activity.touch();
    hasLoaded();
    await look();
    catalog.onChange();
  });

  let poll: number | undefined;
  let session = 0;
  const keepLooking = (): void => {
    poll = setTimer(keepLooking, LOOK_EVERY_MS);
    void look();
  };
  const quiet = (): void => {
    session++;
    clearTimer(poll);
    guard.loseHost();
    calls.release();
    reporter.stop();
    setWatched(false);
  };

  const handle = async (message: HostMessage): Promise<void> => {
    switch (message.type) {
      case 'listen': {
        const current = ++session;
        setWatched(true);
        // An empty first report would say that the page has no tools.
        if (catalog.entries.size === 0) await look();
        if (current !== session) return;
        clearTimer(poll);
        keepLooking();
        return reporter.start();
      }
      case 'quiet':
        return quiet();
      case 'ack':
        return reporter.acknowledged();
      case 'call':
        return calls.start(message);
      case 'cancel':
        return calls.cancel(message.id);
      case 'end-trace':
        return calls.endTrace(message.id);
      case 'guard':
        await guard.raise(message.orders, message.isSuspect);
        return reply({ type: 'answer', id: message.id });
      case 'late-work':
        await guard.waits.lateWorkEnded();
        return reply({ type: 'answer', id: message.id });
      case 'stand-down':
        return guard.standDown(message.marks);
      case 'unguarded-call':
        return guard.expectWrites();
      case 'release':
        return guard.release(message.question, message.release);
      case 'settle': {
        if (message.afterRequests) activity.touch();
        const busy = await activity.settle(message, () => look(true));
        await leavingNow();
        calls.check();
        const route = clip(location.pathname + location.search + location.hash);
        return reply({ type: 'answer', id: message.id, busy, route });
      }
      case 'seal':
        submitWaitingForms();
        return reply({ type: 'answer', id: message.id, obstacle: seal(guard, tracer, retired) });
      case 'texts':
        return reply({ type: 'answer', id: message.id, texts: visibleTexts() });
      case 'stored':
        return reply({ type: 'answer', id: message.id, stored: await storedValues() });
      case 'highlight':
        return reply({
          type: 'answer',
          id: message.id,
          highlighted: calls.changes.highlight(message.call),
        });
      case 'html':
        return reply({ type: 'answer', id: message.id, html: await cachedHtml(message.url) });
      case 'scripts':
        return reply({ type: 'answer', id: message.id, scripts: loadedScripts() });
      case 'interrupted':
        return reply({ type: 'answer', id: message.id, interrupted: wasInterrupted() });
      case 'linked-data': {
        const text = await linkedData();
        const execution = text === undefined ? undefined : returned(text);
        return reply({ type: 'answer', id: message.id, execution });
      }
    }
  };
  const receive = fromChunks((message) => void handle(message as HostMessage));
  // A form that is sent by GET puts its password into the next page's address.
  const onSubmit = (): unknown => catalog.onOtherCall && calls.tellPasswords();
  window.addEventListener('submit', onSubmit, { capture: true, signal: retired });
  listen('to-probe', receive, retired);
  const expectHost = (): void => {
    setWatched(true);
    setTimer(() => session === 0 && setWatched(false), LIMITS.settleMs);
  };
  listen('expect-host', expectHost, retired);
  listen('recount', () => count(catalog.entries.size), retired);
  retired.addEventListener('abort', quiet);
  void look();
  return retired;
}
