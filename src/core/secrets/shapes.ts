/** Credentials with a recognisable format. Public keys, such as `pk_live_`, are left out. */
const KINDS: [kind: string, pattern: RegExp][] = [
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----\s*[A-Za-z\d+/=][A-Za-z\d+/=\s]{15,}/],
  ['an API key', /\bsk-(?=[\w-]{0,60}?[A-Za-z\d]{16})[\w-]{20,}/],
  ['a Stripe key', /\b(?:[sr]k_(?:live|test)|whsec)_[A-Za-z\d]{16,}/],
  ['a Google key', /\b(?:AIza[\w-]{30,}|ya29\.[\w-]{20,}|GOCSPX-[\w-]{20,})/],
  ['an AWS access key', /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/],
  ['a GitHub token', /\b(?:gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,})/],
  ['a GitLab token', /\bglpat-[\w-]{20,}/],
  ['a Slack token', /\bxox[abeprs]-[\w-]{15,}|\bhooks\.slack\.com\/services\/[\w/]{30,}/],
  ['an access token', /\b(?:npm|hf|shpat)_[A-Za-z\d]{32,}|\bSG\.[\w-]{22}\.[\w-]{43}/],
  ['a JSON Web Token', /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/],
  ['a bearer token', /(?<=\b[Bb]earer )(?=[\w.~+/-]{0,40}\d)[\w.~+/-]{20,}/],
  [
    'a credential',
    /(?<=(?:[Aa]pi[ _-]?[Kk]ey|API[ _-]?(?:KEY|[Kk]ey)|(?:access|auth)_token|client_secret)"? ?[:=] ?["']?)(?!pk_)(?=[\w-]{0,40}\d)[\w-]{20,}/,
  ],
  ['a password in a URL', /(?<=:\/\/[^\s:/@"]{1,64}:)[^\s/@"]{4,128}(?=@\w)/],
];

/** Each kind above has one of these. Most text has none, and is spared the long pattern. */
const HINT =
  /PRIVATE KEY|sk-|k_live|k_test|whsec_|AIza|ya29|GOCSPX|A[KS]IA|gh[pousr]_|pat[_-]|xox|slack\.com|npm_|hf_|SG\.|eyJ|earer |:\/\/[^\s:/@]{1,64}:|(?:ey|EY|token|secret)"? ?[:=]/;

const SHORTEST = '://a:1234@b'.length;

const PLACEHOLDER =
  /example|your[_-]|placeholder|redacted|changeme|xxxx|\*{3}|•{3}|…|^<.*>$|^\[.*\]$|^\$?\{.*\}$|^\$[A-Z_]+$|^(?:pass(?:word)?|secret)$/i;

const ANY_KIND = new RegExp(KINDS.map(([, pattern]) => `(${pattern.source})`).join('|'), 'g');

export function isPlaceholder(text: string): boolean {
  return PLACEHOLDER.test(text);
}

/** The credentials in a text, each with its kind and where it starts. */
export function findSecrets(text: string): { kind: string; secret: string; index: number }[] {
  if (text.length < SHORTEST || !HINT.test(text)) return [];
  return Array.from(text.matchAll(ANY_KIND), (match) => ({
    kind: KINDS.find((_, index) => match[index + 1] !== undefined)![0],
    secret: match[0],
    index: match.index,
  })).filter(({ secret }) => !isPlaceholder(secret));
}

/** Keeps enough of a long secret for its owner to tell which it is. */
export function hintOf(secret: string): string {
  return `${secret.length >= 20 ? secret.slice(0, 4) : ''}****`;
}

/** For the linter, which runs where no masker is: a hint stands in the place of each credential. */
export function withHints(text: string): string {
  if (!HINT.test(text)) return text;
  return text.replace(ANY_KIND, (secret) => (isPlaceholder(secret) ? secret : hintOf(secret)));
}
