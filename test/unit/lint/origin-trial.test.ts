import { trialToken } from '../../support/trial-token.ts';
import { testRule } from './rule-tester.ts';

const token = (days, fields) =>
  trialToken({
    origin: 'https://shop.example:443',
    expiry: Math.floor(Date.now() / 1000 + days * 86_400),
    ...fields,
  });
const page = (trialTokens, frame) => ({
  frames: [{ tools: [{ name: 'a' }], trialTokens, allTokensKnown: true, ...frame }],
});
const THIRD = token(90, { origin: 'https://cdn.example:443', isThirdParty: true });
const LOCAL = { origin: 'http://localhost:5173' };
const WWW = { origin: 'https://www.shop.example' };

testRule('origin-trial', {
  passes: {
    'a valid token': page([token(90)]),
    'a renewed token beside the old one': page([token(-1), token(90)]),
    'a token for all subdomains': page([token(90, { isSubdomain: true })], WWW),
    "a third-party token beside its origin's script": page([THIRD], {
      scriptOrigins: ['https://cdn.example'],
    }),
    'no token on loopback': page([], LOCAL),
    "the real site's token on loopback": page([token(90)], LOCAL),
    'no token where the header was not seen': page([], { allTokensKnown: false }),
    'no token on a page without tools': page([], { tools: [] }),
    "another feature's expired token": page([token(90), token(-1, { feature: 'Other' })]),
  },
  flags: {
    'an expired token': [page([token(-1)]), 'expired on'],
    'an expired token on loopback': [page([token(-1)], LOCAL), 'expired on'],
    'a token that expires soon': [page([token(9.5)]), 'expires in 10 days'],
    "another origin's token": [page([token(90)], WWW), 'not for https://www.shop.example'],
    'a third-party token with no such script': [
      page([THIRD]),
      'only from a script of https://cdn.example',
    ],
    'no token': [page([]), 'has no origin-trial token'],
    'text that is no token': [page(['%', 'AAAA']), 'has no origin-trial token'],
  },
});
