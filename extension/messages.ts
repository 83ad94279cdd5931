/** From a relay, as its document starts or returns, and when its number of tools changes. */
export interface CountMessage {
  type: 'count';
  tools: number;
}

/** To a relay whose origin is no longer trusted. */
export interface RevokedMessage {
  type: 'revoked';
}
