import { isJsonObject, type Json } from '../../base/json/value.ts';
import { intentOf, operationsOf } from '../../calls/trace/describe-request.ts';
import { decodePercents } from '../../secrets/escapes.ts';
import { isLoginName, looksLikeToken, secretNameOf } from '../../secrets/names.ts';
import { findSecrets } from '../../secrets/shapes.ts';
import type { Control, Exchange, Kept } from '../../tools/recording.ts';
import { looksLikeId } from '../contract/paths.ts';
import type { Named, Step, Value } from './draft.ts';
import {
  described,
  isIdName,
  mayBePersonal,
  Parameters,
  schemaOfControl,
  schemaOfValue,
  wordsOf,
} from './parameters.ts';
import { bodyOf, fieldsOf, segmentsOf, type Pair } from './request.ts';
import { answerFor, controlFor, echoOf, isNamesake, singular, UNMISTAKABLE } from './ties.ts';

const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The browser sets these itself, and a tracing library the others. */
export const OWN_HEADERS =
  /^(?::|sec-|if-|x-(?:b3|datadog|amzn-trace|client-data)|hx-current-url)|^(?:host|connection|cookie|origin|referer|user-agent|accept-(?:encoding|language)|content-length|cache-control|pragma|priority|dnt|te|upgrade-insecure-requests|traceparent|tracestate|baggage|sentry-trace|newrelic)$/;
const PLAIN_HEADERS = /^(?:accept|content-type|x-requested-with|prefer|next-action)$/;
/** A word of the app's own code, such as `closed` or `IN_PROGRESS`. A capital alone may start a name. */
const CODE_WORD =
  /^(?:[a-z]{1,16}(?:[_.-][a-z]{1,16}){0,3}|[A-Z]{1,16}(?:_[A-Z]{1,16}){0,3}|-?\d{1,3}(?:\.\d+)?|[a-z]{2}-[A-Z]{2}|✓)?$/;
/** These say what a request does, so they stay as they are even where all else must be asked for. */
const NAMES_ACTION = /^_?(?:method|action|op|intent|jsonrpc|operationName|commit|utf8)$/;

const constant = (value: Json): Value => ({ from: 'constant', value });

const keptAt = ({ place, name, path }: Kept): Value => ({ from: 'page', place, name, path });

function isGraphqlBody(body: string | undefined): boolean {
  return operationsOf(body).some(({ type, persisted }) => type ?? persisted);
}

/** What a value is, if the page makes it anew for each request. */
export function freshKind(value: string): Extract<Value, { from: 'fresh' }>['kind'] | undefined {
  const isNow = (ms: number): boolean => Math.abs(ms - Date.now()) < 24 * 3600_000;
  if (UUID.test(value)) return 'uuid';
  if (/^\d{13}$/.test(value) && isNow(Number(value))) return 'milliseconds';
  if (/^\d{10}$/.test(value) && isNow(Number(value) * 1000)) return 'seconds';
  return /^\d{4}-.*\.\d{3}Z$/.test(value) && !value.endsWith(':00.000Z') && isNow(Date.parse(value))
    ? 'iso'
    : undefined;
}

export function isSecretField(key: string, value: string): boolean {
  const kind = secretNameOf(key);
  const isNamed =
    /[cx]srf|nonce|authenticity|verification_?token|viewstate/i.test(key) ||
    kind === 'password' ||
    (kind !== undefined && looksLikeToken(value));
  return value !== '' && (isNamed || findSecrets(value).length > 0);
}

/** Turns the requests of a task into steps, by finding where each of their values comes from. */
export class Steps {
  readonly list: Step[] = [];
  /** The request that each step was made from. */
  readonly sources: Exchange[] = [];
  readonly parameters = new Parameters();
  readonly notes = new Set<string>();
  /** The labels of the controls that were found in a request. */
  readonly tied = new Set<string>();
  readonly #all: readonly Exchange[];
  readonly #task: readonly Exchange[];

  constructor(all: readonly Exchange[], task: readonly Exchange[]) {
    this.#all = all;
    this.#task = task;
    for (const exchange of task) this.#add(exchange);
  }

  #add(exchange: Exchange): number {
    if (this.sources.includes(exchange)) return this.sources.indexOf(exchange);
    const { kind, method, url, sendsCookiesAbroad } = exchange;
    const isForm = kind === 'form';
    const step: Step = {
      method,
      url: this.#url(exchange),
      query: this.#fields([...new URL(url).searchParams], exchange, isForm && method === 'GET'),
      body: this.#body(exchange),
      headers: this.#headers(exchange),
      sendsCookiesAbroad,
      isForm,
      isGraphql: isGraphqlBody(exchange.body),
    };
    this.sources.push(exchange);
    return this.list.push(step) - 1;
  }

  #url(exchange: Exchange): Value {
    const { origin } = new URL(exchange.url);
    const segments = segmentsOf(exchange.url);
    const fields = fieldsOf(exchange);
    const onPage = segmentsOf(exchange.page).slice(1);
    const parts = segments.flatMap((segment, index): Value[] => {
      const [, stem = '', ending = ''] = /^(.*?)(\.(?:json|html?|php|xml))?$/s.exec(segment)!;
      const [text, before = ''] = [decodePercents(stem), segments[index - 1]];
      const noun = /^[a-z_-]+$/i.test(before) && before !== 'api' ? singular(before) : '';
      // A field with the same id says whose it is: `/comments/:id` may take a post's.
      const twin = fields.find(
        ([name, value]) =>
          value === text && text.length >= UNMISTAKABLE && isIdName(name) && name !== 'id',
      );
      const key = twin?.[0].split('.').at(-1) ?? (noun ? `${noun}Id` : 'id');
      const isTyped = exchange.controls?.some(
        ({ isTouched, value }) => isTouched && value === text && text.length > 2,
      );
      // A slug is known by a list that it names a member of, or by the page that shows it.
      const isMember =
        noun !== before &&
        noun !== '' &&
        (mayBePersonal(noun) || onPage.includes(segment)) &&
        !/^(?:new|me|search|create|add|edit)$/.test(text);
      const isValue =
        text !== '' &&
        (isTyped ||
          isMember ||
          looksLikeId(stem) ||
          /[^\w.-]/.test(text) ||
          text.split('-').length > 2);
      if (!isValue) return [constant(`/${segment}`)];
      const sent = /^[1-9]\d{0,14}$/.test(text) && !isTyped ? Number(text) : text;
      return [
        constant('/'),
        { from: 'encoded', as: 'segment', value: this.#scalar(key, sent, exchange, true) },
        constant(ending),
      ];
    });
    return {
      from: 'text',
      parts: [constant(origin === new URL(exchange.page).origin ? '' : origin), ...parts],
    };
  }

  #headers(exchange: Exchange): Named[] {
    const hasFields = bodyOf(exchange)?.type === 'fields';
    return Object.entries(exchange.headers)
      .filter(
        ([name]) =>
          !OWN_HEADERS.test(name) &&
          exchange.kind !== 'form' &&
          !(name === 'content-type' && hasFields),
      )
      .flatMap(([name, value]): Named[] => {
        if (PLAIN_HEADERS.test(name)) return value === '*/*' ? [] : [[name, constant(value)]];
        const [, scheme = '', token = ''] = /^((?:bearer|token|basic|jwt) )?(.*)$/is.exec(value)!;
        const source = this.#fromPage(token, exchange) ?? this.#fromAnswer(name, token, exchange);
        if (source) return [[name, { from: 'text', parts: [constant(scheme), source] }]];
        if (/idempotency|request-id|correlation/.test(name))
          return [[name, { from: 'fresh', kind: 'uuid' }]];
        const isPlain =
          (CODE_WORD.test(value) || /^v?\d+(?:[.-]\d+){1,2}$/.test(value)) &&
          !isLoginName(name) &&
          !mayBePersonal(name);
        return [[name, isPlain ? constant(value) : this.#unknown(name)]];
      });
  }

  #body(exchange: Exchange): Step['body'] {
    const body = bodyOf(exchange);
    if (exchange.isOpaque)
      this.notes.add('The task sent a file or binary data, which this draft leaves out.');
    if (body?.type === 'json') return { type: 'json', value: this.#json('', body.value, exchange) };
    if (body?.type === 'fields' || (exchange.kind === 'form' && exchange.method === 'POST')) {
      const fields = this.#fields(
        body?.type === 'fields' ? body.pairs : [],
        exchange,
        exchange.kind === 'form',
      );
      return { type: exchange.isMultipart ? 'multipart' : 'fields', fields };
    }
    if (!body || exchange.isOpaque) return undefined;
    const isGraphql = intentOf(body.text).graphql;
    return {
      type: 'text',
      value: isGraphql
        ? this.#graphql(body.text, exchange)
        : this.#scalar('body', body.text, exchange),
    };
  }

  /** A form leaves out a box that is not ticked, so `isWholeForm` adds those. */
  #fields(pairs: Pair[], exchange: Exchange, isWholeForm: boolean): Named[] {
    const controls = exchange.controls ?? [];
    const files = new Set(controls.filter(({ type }) => type === 'file').map(({ name }) => name));
    const fields = pairs
      .filter(([name]) => !files.has(name))
      .map(([name, value]): Named => [
        name,
        name === 'query' && intentOf(value).graphql && value.includes('{')
          ? this.#graphql(value, exchange)
          : this.#scalar(name, value, exchange),
      ]);
    const unsent = controls.filter(
      ({ name, type, value }) =>
        isWholeForm &&
        name &&
        type !== 'file' &&
        (value === false ||
          (type === 'multiple' && (value as string[]).length === 0) ||
          (type === 'radio' && value === '')),
    );
    for (const control of unsent)
      fields.push([
        control.name,
        this.#fromControl(control, control.name, control.onValue ?? [], exchange),
      ]);
    // The members of a list share one parameter.
    const nameOf = ([name, value]: Named): string | undefined =>
      value.from === 'parameter' ? `${name} ${value.name}` : undefined;
    return fields.filter(
      (field, index) =>
        !nameOf(field) || fields.findIndex((each) => nameOf(each) === nameOf(field)) === index,
    );
  }

  #json(key: string, value: Json, exchange: Exchange, isTop = true): Value {
    if (isJsonObject(value)) {
      const isOperation = isTop && isGraphqlBody(JSON.stringify(value));
      const members = Object.entries(value).map(([name, member]): Named => {
        if (isOperation && name === 'query' && typeof member === 'string')
          return [name, this.#graphql(member, exchange)];
        if (isOperation && name !== 'variables') return [name, constant(member)];
        return [name, this.#json(name, member, exchange, false)];
      });
      return { from: 'object', members };
    }
    if (!Array.isArray(value)) return this.#scalar(key, value, exchange);
    const isFlat = value.every((each) => typeof each !== 'object');
    const control = isFlat ? controlFor(key, value, exchange) : undefined;
    if (control) return this.#fromControl(control, key, value, exchange);
    const isTied = value.some((each) => controlFor(key, each, exchange));
    const isAsked =
      isFlat &&
      value.length > 0 &&
      !isTied &&
      !value.some((each) => isSecretField(key, String(each as string)));
    return isAsked
      ? this.#asked(key, value, exchange)
      : { from: 'list', items: value.map((each) => this.#json(key, each, exchange, isTop)) };
  }

  /** A document may have its values written into it, in the place of variables. */
  #graphql(document: string, exchange: Exchange): Value {
    const pieces = document.split(
      /(\w+\s*:\s*\[?\s*(?=["\d])|(?="))("(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?\b)/,
    );
    const parts = pieces.map((piece, index): Value => {
      if (index % 3 !== 2) return constant(piece);
      const key = /\w+/.exec(pieces[index - 1]!)?.[0] ?? 'value';
      const sent = piece.startsWith('"')
        ? piece
            .slice(1, -1)
            .replace(/\\n/g, '\n')
            .replace(/\\(["\\/])/g, '$1')
        : Number(piece);
      const value = this.#scalar(key, sent, exchange, true);
      return value.from === 'constant' ? constant(piece) : { from: 'encoded', as: 'json', value };
    });
    return { from: 'text', parts };
  }

  /** `isNeeded`: the request makes no sense without it, as with a part of its path. */
  #scalar(key: string, sent: Json, exchange: Exchange, isNeeded = false): Value {
    const control = controlFor(key, sent, exchange);
    if (control) return this.#fromControl(control, key, sent, exchange, isNeeded);
    const isSeen = exchange.controls !== undefined;
    if (sent === null || (typeof sent === 'boolean' && isSeen)) return constant(sent);
    const text = String(sent as string);
    const isId = isIdName(key) && text !== '';
    if (isSecretField(key, text))
      return (
        this.#fromPage(text, exchange) ??
        this.#fromAnswer(key, text, exchange) ??
        this.#unknown(key)
      );
    const echo = text === '' || isId ? undefined : this.#echoed(key, sent, exchange);
    if (echo) return echo;
    // What was typed may be sent in another unit, such as cents. A constant would always send that amount.
    const isConverted =
      /\d/.test(text) &&
      exchange.controls?.some((each) => each.isTouched && isNamesake(each, key)) === true;
    const isWord =
      CODE_WORD.test(text) && !isId && !isConverted && (text === '' || !mayBePersonal(key));
    const wrapped = isWord ? undefined : this.#around(key, text, exchange);
    const found = wrapped ?? (isWord ? undefined : this.#fromAnswer(key, text, exchange));
    if (found) return found;
    if ((isWord && isSeen) || (NAMES_ACTION.test(key) && /^[\p{L}\p{N} _./✓-]{0,40}$/u.test(text)))
      return constant(sent);
    const isHidden = exchange.kept.some(({ place, value }) => place === 'input' && value === text);
    const kept =
      (isHidden && !isId) || (!isHidden && text.length >= 8)
        ? this.#fromPage(text, exchange)
        : undefined;
    if (kept && typeof sent === 'string') return kept;
    const kind = freshKind(text);
    if (kind && (!isId || /client|request|mutation|idempotency/i.test(key)))
      return { from: 'fresh', kind };
    return this.#asked(key, sent, exchange);
  }

  #fromControl(
    control: Control,
    key: string,
    sent: Json,
    exchange: Exchange,
    isNeeded = false,
  ): Value {
    const { name, label, value, choices, type, isTouched } = control;
    // A page that marks nothing as required is taken to need what its user filled in.
    const marksRequired = exchange.controls!.some(({ required }) => required);
    const isFilled = typeof value === 'string' && value !== '';
    const hasNoBlank =
      choices !== undefined && isFilled && choices.every((each) => each.value !== '');
    const required =
      isNeeded ||
      hasNoBlank ||
      (typeof value !== 'boolean' &&
        (marksRequired ? control.required === true : isFilled && isTouched === true));
    const schema = schemaOfControl(control, key, sent, required);
    const typed = (text: string): Json =>
      (schema.items ?? schema).type === 'string' ? text : Number(text);
    const recorded =
      typeof value === 'boolean'
        ? value
        : Array.isArray(value)
          ? value.map(typed)
          : isFilled
            ? typed(sent === null ? value : String(sent as string))
            : undefined;
    const wanted = isIdName(key) && isNeeded ? name || label || key : key || name || label;
    const parameter = this.parameters.add(`control ${name} ${label}`, wanted, recorded, {
      schema,
      required,
      control: name,
    });
    this.tied.add(`${name} ${label}`);
    const reference = { from: 'parameter', name: parameter.name } as const;
    if (typeof value === 'boolean')
      return typeof sent === 'string'
        ? { ...reference, whenOn: sent }
        : { ...reference, otherwise: false };
    if (Array.isArray(value)) return { ...reference, otherwise: [] };
    const blank =
      typeof sent === 'string' && type !== 'radio' ? '' : sent === null ? null : undefined;
    return {
      ...reference,
      asText: typeof sent === 'string' && schema.type !== 'string',
      otherwise: required ? undefined : blank,
    };
  }

  /** What was typed may be sent within a filter, such as `ilike.%milk%`. */
  #around(key: string, text: string, exchange: Exchange): Value | undefined {
    for (const control of exchange.controls ?? []) {
      const typed =
        control.isTouched && typeof control.value === 'string' ? control.value.trim() : '';
      const [before = '', after, more] = typed.length > 2 ? text.split(typed) : [];
      if (
        after === undefined ||
        more !== undefined ||
        !/^[a-z_]*[^\p{L}\p{N}]*$/u.test(before + after)
      )
        continue;
      return {
        from: 'text',
        parts: [
          constant(before),
          this.#fromControl(control, key, typed, exchange, true),
          constant(after),
        ],
      };
    }
    return undefined;
  }

  /** An update may send back the fields that it leaves alone. A constant would overwrite them. */
  #echoed(key: string, sent: Json, exchange: Exchange): Value | undefined {
    const kept = exchange.kept.find(({ path, value }) => path?.at(-1) === key && value === sent);
    if (kept) return keptAt(kept);
    const read = echoOf(key, sent, exchange, this.#all.slice(0, this.#all.indexOf(exchange)));
    return read && { from: 'answer', step: this.#add(read.source), path: read.path };
  }

  #fromPage(text: string, { kept }: Exchange): Value | undefined {
    const found = kept.find(({ value }) => value === text);
    return found && keptAt(found);
  }

  #fromAnswer(key: string, text: string, exchange: Exchange): Value | undefined {
    const found = answerFor(key, text, this.#all.slice(0, this.#all.indexOf(exchange)), this.#task);
    return found && { from: 'answer', step: this.#add(found.source), path: found.path };
  }

  #asked(key: string, sent: Json, { controls }: Exchange): Value {
    const isId = isIdName(key);
    const description = described(`The ${wordsOf(key) || 'value'}`);
    const isOptional = sent === '' || typeof sent === 'boolean';
    const rest = { schema: schemaOfValue(sent, description, isId), required: !isOptional };
    const text = JSON.stringify(sent);
    const source = isId && text.length >= UNMISTAKABLE ? `id ${text}` : `value ${key} ${text}`;
    const { name } = this.parameters.add(source, key, sent, rest);
    if (controls && !isId)
      this.notes.add(
        `No control explains “${name}”, so it is a parameter. Describe it, or have the handler supply it.`,
      );
    return { from: 'parameter', name, otherwise: isOptional ? sent && false : undefined };
  }

  #unknown(name: string): Value {
    const what = /[cx]srf|nonce|authenticity/i.test(name) ? 'the CSRF token' : 'the value';
    this.notes.add(
      `Where the page keeps ${what} “${name}” was not found, so the draft does not send it. Fill it in at its TODO.`,
    );
    return { from: 'unknown' };
  }
}
