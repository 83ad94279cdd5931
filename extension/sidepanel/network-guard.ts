import { isAnalytics } from '../../src/core/calls/guard/judge.ts';
import { describeHeld, type Orders, type Outgoing } from '../../src/core/calls/guard/outgoing.ts';
import type { NetworkGuard, TabGuard } from '../../src/core/calls/host/tab-guard.ts';
import { type CountMessage, type GuardNearbyMessage } from '../messages.ts';
import { ClaimPort, REMIND_MS } from './claim.ts';
import { guardRules, HELD_URL, rehearsalRules } from './guard-rules.ts';

type Sent = chrome.webRequest.OnBeforeRequestDetails;

const MOST_BODIES = 100;
const NEARBY: GuardNearbyMessage = { type: 'guard-nearby' };

/** Holds a tab's unmarked writes with network rules. These apply only between sites that are trusted. */
export class RuleGuard implements NetworkGuard {
  readonly #tabId: number;
  readonly #guard: Pick<TabGuard, 'heldInNetwork'>;
  readonly #origins: () => string[];
  readonly whyNoRehearsal: () => Promise<string | undefined>;
  readonly #bodies = new Map<string, Sent['requestBody']>();
  #ruleIds: number[] = [];
  readonly #claim = new ClaimPort();
  #reminder?: ReturnType<typeof setInterval>;

  constructor(
    tabId: number,
    guard: Pick<TabGuard, 'heldInNetwork'>,
    origins: () => string[],
    whyNoRehearsal: RuleGuard['whyNoRehearsal'],
  ) {
    this.whyNoRehearsal = whyNoRehearsal;
    this.#tabId = tabId;
    this.#guard = guard;
    this.#origins = origins;
  }

  async raise({ mode, readRequests }: Orders): Promise<void> {
    // Panels in other windows add rules too, so the ids are random.
    const first = 1 + Math.floor(Math.random() * 2 ** 30);
    const rules =
      mode === 'rehearse'
        ? rehearsalRules(this.#tabId)
        : guardRules(this.#tabId, this.#hosts, readRequests);
    const addRules = rules.map((rule, index) => ({
      ...rule,
      id: first + index,
    }));
    const removeRuleIds = this.#ruleIds;
    this.#ruleIds = addRules.map(({ id }) => id);
    if (this.#reminder === undefined) this.#listen();
    await this.#remind();
    await chrome.declarativeNetRequest.updateSessionRules({ addRules, removeRuleIds });
  }

  async lower(): Promise<void> {
    const removeRuleIds = this.#ruleIds.splice(0);
    clearInterval(this.#reminder);
    this.#reminder = undefined;
    await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds });
    chrome.webRequest.onBeforeRequest.removeListener(this.#onRequest);
    chrome.webRequest.onBeforeRedirect.removeListener(this.#onRedirect);
    chrome.runtime.onMessage.removeListener(this.#onDocument);
    this.#claim.close();
  }

  get #hosts(): string[] {
    return [...new Set(this.#origins().flatMap((origin) => URL.parse(origin)?.hostname || []))];
  }

  #listen(): void {
    const filter = {
      urls: ['http://*/*', 'https://*/*'],
      types: ['xmlhttprequest', 'ping', 'other'],
    } satisfies chrome.webRequest.RequestFilter;
    chrome.webRequest.onBeforeRequest.addListener(this.#onRequest, filter, ['requestBody']);
    chrome.webRequest.onBeforeRedirect.addListener(this.#onRedirect, filter);
    chrome.runtime.onMessage.addListener(this.#onDocument);
    this.#reminder = setInterval(() => void this.#remind(), REMIND_MS);
  }

  async #remind(): Promise<void> {
    this.#claim.send({ ruleIds: this.#ruleIds });
    // The other tabs stop marking unless they hear again.
    const tabs = await chrome.tabs.query({});
    const hosts = this.#hosts;
    // A tab's address is known only if its site is trusted. One that is frozen answers late.
    const nearby = tabs.filter(
      ({ id, url = '' }) =>
        id !== this.#tabId &&
        hosts.some((host) => `.${URL.parse(url)?.hostname}`.endsWith(`.${host}`)),
    );
    for (const { id } of nearby) chrome.tabs.sendMessage(id!, NEARBY).catch(() => {});
  }

  readonly #onDocument = (
    { type }: CountMessage,
    { tab }: chrome.runtime.MessageSender,
  ): undefined => {
    if (type === 'count' && tab?.id && tab.id !== this.#tabId)
      chrome.tabs.sendMessage(tab.id, NEARBY).catch(() => {});
  };

  readonly #onRequest = ({ requestId, requestBody }: Sent): undefined => {
    if (this.#bodies.size >= MOST_BODIES) this.#bodies.delete(this.#bodies.keys().next().value!);
    if (requestBody) this.#bodies.set(requestId, requestBody);
  };

  readonly #onRedirect = (details: chrome.webRequest.OnBeforeRedirectDetails): void => {
    const { requestId, redirectUrl, tabId, initiator = '', method, url, type } = details;
    const isOurs = tabId === this.#tabId || (tabId < 0 && this.#origins().includes(initiator));
    if (redirectUrl !== HELD_URL || !isOurs) return;
    const body = textOf(this.#bodies.get(requestId));
    const request: Outgoing = {
      kind: type === 'ping' ? 'beacon' : 'fetch',
      method,
      url,
      body,
      headers: {},
    };
    // A rule cannot tell one operation from another, so the line that allows this must name none.
    if (!isAnalytics(request))
      this.#guard.heldInNetwork({ ...describeHeld(request), operation: undefined });
  };
}

function textOf(body: Sent['requestBody']): string | undefined {
  const fields = Object.entries(body?.formData ?? {}).flatMap(([name, values]) =>
    values.map((value) => [name, typeof value === 'string' ? value : '[data]']),
  );
  if (fields.length > 0) return String(new URLSearchParams(fields));
  return body?.raw?.map(({ bytes }) => new TextDecoder().decode(bytes)).join('');
}
