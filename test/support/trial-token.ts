/** An origin-trial token with an empty signature. `expiry` is in seconds. */
export function trialToken(fields) {
  const payload = JSON.stringify({ feature: 'WebMCP', ...fields });
  return Buffer.concat([Buffer.alloc(69), Buffer.from(payload)]).toString('base64');
}
