import { emit, listen } from '../../src/page/channel.ts';
import { RECORDER_PORT } from '../messages.ts';

/** Carries one recording to the panel. When the panel goes, the recorder stops. */
function onConnect(port: chrome.runtime.Port): void {
  if (port.name !== RECORDER_PORT) return;
  chrome.runtime.onConnect.removeListener(onConnect);
  const ended = new AbortController();
  listen('recorded', (text) => typeof text === 'string' && port.postMessage(text), ended.signal);
  port.onMessage.addListener((orders: string) => {
    emit(orders ? 'start-recorder' : 'stop-recorder', orders);
    // All that came before this answer has then reached the panel.
    port.postMessage('');
  });
  port.onDisconnect.addListener(() => {
    void chrome.runtime.lastError;
    ended.abort();
    emit('stop-recorder');
  });
}

chrome.runtime.onConnect.addListener(onConnect);
