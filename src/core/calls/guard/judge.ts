import { REFUSED, type HeldAnswer } from '../../tools/guarding.ts';
import { goesToAnalytics, isSearchAddress } from '../trace/addresses.ts';
import { describeRequest, operationsOf } from '../trace/describe-request.ts';
import { renewsLogin } from '../trace/renewal.ts';
import type { Habits } from './habits.ts';
import { methodOf, type Orders, type Outgoing } from './outgoing.ts';
import { isAllowedRead } from './read-requests.ts';

const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS', 'QUERY'];
const ASSET =
  /\.(?:[cm]?js|css|map|wasm|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|mp[34]|webm)$/i;
/** Some addresses that end in `/query` run any statement. */
const SQL_WRITE =
  /\b(?:insert\s+into|delete\s+from|update\s+\S+\s+set|(?:drop|alter|truncate)\s+table)\b/i;

/** The one judge of whether a guarded call's request may leave, in the page and in the network. */
export function mayLeave(request: Outgoing, orders: Orders, habits?: Habits): boolean {
  if (orders.mode === 'rehearse') return isRepeatOrAsset(request, orders, habits);
  // A socket carries questions as often as commands. Only a mutation says which it is.
  if (request.kind === 'socket') return orders.mode === 'read' && !isMutation(request);
  if (SAFE_METHODS.includes(methodOf(request))) return !isMutation(request);
  return isKnownRead(request, orders.readRequests, habits);
}

/** Whether a POST is known only to read. */
export function isKnownRead(
  request: Outgoing,
  readRequests: readonly string[],
  habits?: Habits,
): boolean {
  if (methodOf(request) !== 'POST') return false;
  if (renewsLogin(request)) return true;
  if (isMutation(request)) return false;
  if (isAllowedRead(request, readRequests) || habits?.hasRead(request)) return true;
  const operations = operationsOf(request.body);
  if (operations.length > 0 && operations.every(({ type }) => type)) return true;
  // A persisted operation's name and address say nothing of what it does.
  if (operations.some(({ persisted }) => persisted)) return false;
  return isSearchAddress(request.url) && !SQL_WRITE.test(request.body ?? '');
}

function isRepeatOrAsset(
  request: Outgoing,
  { readRequests, holdsRepeats }: Orders,
  habits?: Habits,
): boolean {
  const { method, url, kind } = request;
  if (kind === 'socket' || methodOf(request) !== method || isMutation(request)) return false;
  const isAsset = method === 'GET' && URL.canParse(url) && ASSET.test(new URL(url).pathname);
  if (holdsRepeats) return isAsset;
  return isAsset || isAllowedRead(request, readRequests) || habits?.hasRead(request) === true;
}

function isMutation(request: Outgoing): boolean {
  return describeRequest(request).graphql === 'mutation';
}

/** Analytics is answered as if it had been sent, so that it neither fails nor is tried again. */
export function isAnalytics(request: Outgoing): boolean {
  return methodOf(request) === 'POST' && !isMutation(request) && goesToAnalytics(request);
}

/** What a held request is answered with, where the user is not asked. */
export function answerFor(request: Outgoing, { mode, answer = 200 }: Orders): HeldAnswer {
  if (isAnalytics(request)) return 200;
  return mode === 'rehearse' ? answer : REFUSED;
}
