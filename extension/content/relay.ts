import { CHUNK_SIZE, toChunks } from '../../src/core/calls/protocol/wire.ts';
import { claim, emit, listen } from '../../src/page/channel.ts';
import { RECORDER_PORT } from '../messages.ts';
import type { CountMessage, GuardNearbyMessage, RevokedMessage } from '../messages.ts';

/** The badge can lag a little, so that a flood of changes does not keep the worker busy. */
const BADGE_DELAY_MS = 150;

/** Carries text between a document's probe and the panels. It acts on nothing that the page says. */
function startRelay(): void {
  const revoked = new AbortController();
  // After the extension is reloaded, this script lives on without it.
  const works = (): boolean => chrome.runtime?.id !== undefined && !revoked.signal.aborted;
  const retired = claim('relay', works);
  if (!retired) return;
  const signal = AbortSignal.any([retired, revoked.signal]);

  const ports = new Set<chrome.runtime.Port>();
  const release = (port: chrome.runtime.Port): void => {
    if (!ports.delete(port) || ports.size > 0) return;
    for (const chunk of toChunks({ type: 'quiet' })) emit('to-probe', chunk);
  };
  const releaseAll = (): void => ports.forEach(release);

  const onConnect = (port: chrome.runtime.Port): void => {
    if (port.name === RECORDER_PORT) return;
    ports.add(port);
    port.onMessage.addListener((chunk: string) => ports.has(port) && emit('to-probe', chunk));
    port.onDisconnect.addListener(() => {
      // Unless it is read, Chrome reports the reason as an error.
      void chrome.runtime.lastError;
      release(port);
    });
  };
  chrome.runtime.onConnect.addListener(onConnect);
  const forward = (chunk: unknown): void => {
    if (typeof chunk !== 'string' || chunk.length > CHUNK_SIZE) return;
    for (const port of ports) {
      try {
        port.postMessage(chunk);
      } catch {
        release(port);
      }
    }
  };
  listen('from-probe', forward, signal);

  let tools = 0;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const announce = (count: number): void => {
    if (!works()) return;
    chrome.runtime.sendMessage<CountMessage>({ type: 'count', tools: count }).catch(() => {});
  };
  const onCount = (count: unknown): void => {
    if (typeof count !== 'number' || count === tools) return;
    tools = count;
    timer ??= setTimeout(() => {
      timer = undefined;
      announce(tools);
    }, BADGE_DELAY_MS);
  };
  listen('count', onCount, signal);

  const onHide = (): void => {
    if (tools > 0) announce(0);
  };
  const onShow = ({ persisted, isTrusted }: PageTransitionEvent): void => {
    if (!persisted || !isTrusted) return;
    // Chrome closed the ports as the page entered the back/forward cache, without telling this end.
    releaseAll();
    announce(tools);
  };
  addEventListener('pagehide', onHide, { signal });
  addEventListener('pageshow', onShow, { signal });

  chrome.runtime.onMessage.addListener((message: RevokedMessage | GuardNearbyMessage) => {
    if (message.type === 'revoked') revoked.abort();
    if (message.type === 'guard-nearby') emit('guard-nearby');
  });
  signal.addEventListener('abort', () => {
    releaseAll();
    chrome.runtime?.onConnect?.removeListener(onConnect);
  });
  announce(0);
  emit('recount');
}

startRelay();
