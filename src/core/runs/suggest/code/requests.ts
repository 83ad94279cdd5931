import type { Draft, Named, Step, Value } from '../draft.ts';
import { enclosed, lines, literal, member, objectOf, quoted } from './literals.ts';

const FRESH = {
  uuid: 'crypto.randomUUID()',
  milliseconds: 'Date.now()',
  seconds: 'Math.floor(Date.now() / 1000)',
  iso: 'new Date().toISOString()',
};

/** By name, the functions that a handler may need beside `send`. */
const HELPERS = {
  found: `function found(value, what) {
  if (value == null) throw new Error(what + ' was not found.');
  return value;
}`,
  segment: `/** A segment of only dots would lead to another address. */
function segment(value) {
  if (/^\\.*$/.test(value)) throw new Error('There is no record "' + value + '".');
  return encodeURIComponent(value);
}`,
  cookie: `function cookie(name) {
  const pair = document.cookie.split('; ').find((each) => each.startsWith(name + '='));
  return pair && decodeURIComponent(pair.slice(name.length + 1));
}`,
  fields: `/** As a form does, it sends each item of a list, and nothing for a missing value. */
function fields(target, pairs) {
  for (const [name, value] of pairs) {
    for (const each of [value].flat()) if (each !== undefined) target.append(name, each);
  }
  return target;
}`,
};

type Uses = Set<keyof typeof HELPERS>;

const UI_MARK = '// TODO: Update the page here, as the UI does after this request.';

/** The statements that make a draft's requests and leave the last `answer`, and the functions that they call. */
export function requestsCode({ steps, effect }: Draft): { statements: string; helpers: string } {
  const uses: Uses = new Set();
  const calls = steps.map((step, index) =>
    callOf(step, uses, index === steps.length - 1 ? 'answer' : answerName(index)),
  );
  const used = calls.map((call, index) =>
    index === steps.length - 1 || calls.some((later) => later.includes(`${answerName(index)}?.`))
      ? call
      : call.replace(/^const \w+ = /m, ''),
  );
  return {
    statements: lines(...used, effect !== 'read' && UI_MARK),
    helpers: [senderOf(steps), ...Array.from(uses, (name) => HELPERS[name])].join('\n\n'),
  };
}

function answerName(step: number): string {
  return `answer${step + 1}`;
}

function callOf(
  { method, url, query, headers, body, sendsCookiesAbroad }: Step,
  uses: Uses,
  name: string,
): string {
  const fieldsCode = (target: string, fields: Named[]): string => {
    uses.add('fields');
    return `fields(new ${target}(), ${enclosed(
      '[',
      fields.map(([key, value]) => enclosed('[', [quoted(key), codeOf(value, uses)])),
    )})`;
  };
  const address =
    query.length > 0
      ? `${codeOf({ from: 'text', parts: [url, { from: 'constant', value: '?' }] }, uses)} + ${fieldsCode('URLSearchParams', query)}`
      : codeOf(url, uses);
  const bodyCode = (): string | undefined => {
    if (!body) return undefined;
    if ('fields' in body)
      return fieldsCode(body.type === 'fields' ? 'URLSearchParams' : 'FormData', body.fields);
    return body.type === 'json'
      ? `JSON.stringify(${codeOf(body.value, uses)})`
      : codeOf(body.value, uses);
  };
  // A header cannot be left out by `undefined`, so one that is unknown is only named.
  const known = headers.filter(([, { from }]) => from !== 'unknown');
  const todos = headers
    .filter((header) => !known.includes(header))
    .map(
      ([header]) =>
        `// TODO: Add the header ${header.replace(/[^\w-]/g, '')}, from where the app keeps its value.`,
    );
  const init = objectOf([
    ['method', method !== 'GET' && quoted(method)],
    ['headers', known.length > 0 && codeOf({ from: 'object', members: known }, uses)],
    ['body', bodyCode()],
    ['credentials', sendsCookiesAbroad && "'include'"],
    ['signal', 'signal'],
  ]);
  return lines(...todos, `const ${name} = await send(${address}, ${init});`);
}

function codeOf(value: Value, uses: Uses): string {
  const found = (code: string, what: string): string => (
    uses.add('found'),
    `found(${code}, ${quoted(what)})`
  );
  switch (value.from) {
    case 'constant':
      return literal(value.value);
    case 'parameter': {
      const given = `input.${value.name}`;
      if (value.whenOn !== undefined) return `${given} ? ${quoted(value.whenOn)} : undefined`;
      return (
        given +
        (value.asText ? '?.toString()' : '') +
        (value.otherwise === undefined ? '' : ` ?? ${literal(value.otherwise)}`)
      );
    }
    case 'answer':
      return found(
        answerName(value.step) + value.path.map(member).join(''),
        `The ${value.path.join('.')} of an earlier answer`,
      );
    case 'page':
      return found(keptCode(value, uses), `What the page keeps in ${value.name}`);
    case 'fresh':
      return FRESH[value.kind];
    case 'unknown':
      return 'undefined /* TODO: Read it where the app keeps it. */';
    case 'encoded':
      if (value.as === 'segment') uses.add('segment');
      return `${value.as === 'segment' ? 'segment' : 'JSON.stringify'}(${codeOf(value.value, uses)})`;
    case 'text':
      return (
        joined(value)
          .map((part) => codeOf(part, uses))
          .join(' + ') || "''"
      );
    case 'list':
      return enclosed(
        '[',
        value.items.map((item) => codeOf(item, uses)),
      );
    case 'object':
      return objectOf(value.members.map(([name, each]) => [name, codeOf(each, uses)]));
  }
}

/** The parts of a text, with those constants as one that follow each other. */
function joined(value: Value): Value[] {
  if (value.from !== 'text') return [value];
  const parts: Value[] = [];
  for (const part of value.parts.flatMap(joined)) {
    const last = parts.at(-1);
    if (part.from === 'constant' && last?.from === 'constant')
      parts.splice(-1, 1, { ...last, value: (last.value as string) + (part.value as string) });
    else if (part.from !== 'constant' || part.value !== '') parts.push(part);
  }
  return parts;
}

function keptCode({ place, name, path }: Extract<Value, { from: 'page' }>, uses: Uses): string {
  const within = path?.map(member).join('') ?? '';
  if (place === 'meta' || place === 'input')
    return `document.querySelector(${quoted(name)})?.${place === 'meta' ? 'content' : 'value'}`;
  if (place === 'window') return `window${member(name).replace(/^\?(?:\.(?=\[))?/, '')}${within}`;
  if (place === 'cookie') return (uses.add('cookie'), `cookie(${quoted(name)})`);
  const stored = `${place}.getItem(${quoted(name)})`;
  return path ? `JSON.parse(${stored})${within}` : stored;
}

const READ_PAGE = `  const page = new DOMParser().parseFromString(text, 'text/html');
  const textOf = (element) => element.textContent.replace(/\\s+/g, ' ').trim();
  if (response.redirected && page.querySelector('input[type=password]')) {
    throw new Error('The user is not signed in.');
  }
  // A server that refuses a form often sends it again, with its errors and the status 200.
  const errors = [...page.querySelectorAll('.error, .errors, .errorlist, .invalid-feedback, [role=alert]')];
  const refusal = init.method && !response.redirected && errors.map(textOf).join(' ').trim();
  if (refusal) throw new Error(refusal);
  for (const hidden of page.querySelectorAll('script, style, nav')) hidden.remove();
  const shown = textOf(page.querySelector('main') ?? page.body);
  return init.method ? { url: response.url } : { url: response.url, text: shown.slice(0, 4000) };`;

function senderOf(steps: readonly Step[]): string {
  const hasForm = steps.some(({ isForm }) => isForm);
  const reason = hasForm
    ? "(type.includes('html') ? response.statusText : text.slice(0, 300))"
    : 'text.slice(0, 300)';
  const failure = steps.some(({ isGraphql }) => isGraphql)
    ? 'data?.errors?.[0]?.message'
    : 'data?.error';
  return lines(
    '/** Gives the answer to one request, or throws the reason why it failed. */',
    'async function send(url, init) {',
    '  const response = await fetch(url, init);',
    "  const type = response.headers.get('content-type') ?? '';",
    '  const text = await response.text();',
    `  if (!response.ok) throw new Error('The server answered ' + response.status + '. ' + ${reason});`,
    "  if (text && type.includes('json')) {",
    '    const data = JSON.parse(text);',
    `    if (${failure}) throw new Error(JSON.stringify(${failure.replaceAll('?.[', '[').replaceAll('?', '')}));`,
    '    return data;',
    '  }',
    hasForm ? READ_PAGE : '  return text.slice(0, 4000);',
    '}',
  );
}
