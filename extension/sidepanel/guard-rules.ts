import { MARKS } from '../../src/core/calls/guard/outgoing.ts';
import { READ_LINE } from '../../src/core/calls/guard/read-requests.ts';
import { SEARCHING } from '../../src/core/calls/trace/addresses.ts';

type Rule = Omit<chrome.declarativeNetRequest.Rule, 'id'>;
type Condition = Rule['condition'];

/** A blocked request is a network error, which a service worker queues for later. This is a success. */
export const HELD_URL = 'data:application/json,%7B%7D';

/** A form cannot be marked, so the user's own could not be told from a call's. The probe holds those. */
const WRITES: Condition = {
  excludedRequestMethods: ['get', 'head', 'options'],
  resourceTypes: ['xmlhttprequest', 'ping', 'other'],
};

/** A rule sees no body, so of a worker's known reads it lets through those that an address shows. */
const READ_PATHS = [...SEARCHING, '(auth|token|session)/refresh', 'oauth/token'];

/** The rules that hold a tab's unmarked writes, and those of its hosts' shared and service workers. */
export function guardRules(
  tabId: number,
  hosts: string[],
  readRequests: readonly string[],
): Rule[] {
  const scopes: Condition[] = [
    { tabIds: [tabId] },
    ...(hosts.length > 0 ? [{ tabIds: [chrome.tabs.TAB_ID_NONE], initiatorDomains: hosts }] : []),
  ];
  const allowed = readRequests.flatMap((line) => {
    const [, method, place, operation] = READ_LINE.exec(line) ?? [];
    if (method !== 'POST' || operation) return [];
    const start = place![0] === '/' ? hosts.map((host) => `||${host}*${place}`) : [`|${place}`];
    return start.flatMap((each) => [`${each}|`, `${each}?`]);
  });
  const reads: Condition[] = [
    ...READ_PATHS.map((path) => ({ regexFilter: `^[^?]*/${path}/?(\\?|$)` })),
    ...allowed.map((urlFilter) => ({ urlFilter })),
  ];
  const allow = (condition: Condition): Rule => ({
    priority: 2,
    action: { type: 'allow' },
    condition,
  });
  const tabIds = [tabId, chrome.tabs.TAB_ID_NONE];
  return [
    ...scopes.map((scope): Rule => ({
      priority: 1,
      action: { type: 'redirect', redirect: { url: HELD_URL } },
      condition: { ...WRITES, ...scope },
    })),
    allow({ tabIds, urlFilter: MARKS.pass }),
    ...reads.map((read) => allow({ tabIds, requestMethods: ['post'], ...read })),
  ];
}

/** The rules that let a rehearsed tab load only its code, and what its probe has marked. */
export function rehearsalRules(tabId: number): Rule[] {
  const tabIds = [tabId];
  return [
    {
      priority: 1,
      action: { type: 'redirect', redirect: { url: HELD_URL } },
      condition: { tabIds, resourceTypes: WRITES.resourceTypes },
    },
    {
      priority: 1,
      action: { type: 'block' },
      condition: {
        tabIds,
        resourceTypes: [
          'main_frame',
          'sub_frame',
          'image',
          'media',
          'object',
          'websocket',
          'webtransport',
          'csp_report',
        ],
      },
    },
    { priority: 2, action: { type: 'allow' }, condition: { tabIds, urlFilter: MARKS.pass } },
  ];
}
