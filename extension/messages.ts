/** From a relay, as its document starts or returns, and when its number of tools changes. */
export interface CountMessage {
  type: 'count';
  tools: number;
}

/** To a relay whose origin is no longer trusted. */
export interface RevokedMessage {
  type: 'revoked';
}

/** To the relays of a site while one of its tabs is guarded, since they may share a service worker. */
export interface GuardNearbyMessage {
  type: 'guard-nearby';
}

/** What the service worker must clear away if a panel closes: its network rules, or a tab that it opened. */
export interface Claim {
  ruleIds?: number[];
  tabId?: number;
}

/** The port on which a panel keeps telling the service worker of a `Claim`. */
export const CLAIM_PORT = 'claim';

/** The port on which a recording reaches the panel. The probe's relay leaves it alone. */
export const RECORDER_PORT = 'recorder';
