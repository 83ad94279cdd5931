import { groupBy } from '../../base/group-by.ts';
import { isJsonObject, type JsonObject } from '../../base/json/value.ts';
import { nearest } from '../../base/nearest.ts';
import { splitWords } from '../../base/split-words.ts';
import { clip } from '../../base/text.ts';
import { isLoginName } from '../../secrets/names.ts';
import type { Exchange } from '../../tools/recording.ts';
import { argumentsSchema, type ToolDescriptor } from '../../tools/tool.ts';
import {
  bodyOf,
  fieldsOf,
  hasShape,
  isWrite,
  leavesOf,
  shapeOfRequest,
  type Pair,
} from './request.ts';
import { freshKind, isSecretField, OWN_HEADERS } from './steps.ts';
import { isNoise } from './task.ts';

/** A request of the UI's beside the tool's. One of them may be missing. */
export interface ComparedRequest {
  ui?: Exchange;
  tool?: Exchange;
  /** Empty if they are the same. They quote no secret. */
  differences: string[];
}

/** Pairs the requests of a task with those that a tool sent for it. */
export function compareRequests(
  task: readonly Exchange[],
  sent: readonly Exchange[],
): ComparedRequest[] {
  const left = sent.filter(
    (each) =>
      task.some((ui) => hasShape(each, shapeOfRequest(ui))) || !(each.isRoutine || isNoise(each)),
  );
  const take = (isWanted: (tool: Exchange) => boolean): Exchange | undefined => {
    const index = left.findIndex(isWanted);
    return index < 0 ? undefined : left.splice(index, 1)[0];
  };
  const paired = task.map((ui) => ({
    ui,
    tool: take((tool) => hasShape(tool, shapeOfRequest(ui))),
  }));
  const rows = paired.map(({ ui, tool = take((each) => isWrite(each) && isWrite(ui)) }) => ({
    ui,
    tool,
    differences: tool ? differencesOf(ui, tool) : ['The tool did not send it.'],
  }));
  // A tool may well read more than the UI did, as to draw the page again.
  return [
    ...rows,
    ...left
      .filter((tool) => isWrite(tool))
      .map((tool) => ({ tool, differences: ['The UI did not send it.'] })),
  ];
}

function differencesOf(ui: Exchange, tool: Exchange): string[] {
  const addressOf = ({ url }: Exchange): string => url.replace(/[?#].*/s, '');
  const encodingOf = (each: Exchange): string =>
    each.isMultipart ? 'multipart' : (bodyOf(each)?.type ?? 'none');
  const headersOf = ({ headers }: Exchange): Pair[] =>
    Object.entries(headers).filter(
      ([name]) => !OWN_HEADERS.test(name) && !/^(?:accept|content-type)$/.test(name),
    );
  const facts = (each: Exchange): Pair[] => [
    ['method', each.method],
    ['address', addressOf(each)],
    ['kind of body', encodingOf(each)],
  ];
  return [
    ...comparePairs('The', facts(ui), facts(tool)),
    ...comparePairs('The field', typedFields(ui), typedFields(tool)),
    ...comparePairs('The header', headersOf(ui), headersOf(tool)),
  ];
}

/** In JSON, 5 and "5" differ. */
function typedFields(exchange: Exchange): Pair[] {
  const body = bodyOf(exchange);
  const asText = ([name, value]: Pair): Pair => [
    name,
    JSON.stringify(value.replaceAll('\r\n', '\n')),
  ];
  if (body?.type !== 'json') return fieldsOf(exchange).map(asText);
  return [
    ...fieldsOf({ ...exchange, body: undefined }).map(asText),
    ...leavesOf(body.value).map(({ path, value }): Pair => [
      path.join('.'),
      JSON.stringify(
        path.at(-1) === 'query' && typeof value === 'string'
          ? value.replace(/\s+/g, ' ').trim()
          : value,
      ),
    ]),
  ];
}

function comparePairs(noun: string, ui: Pair[], tool: Pair[]): string[] {
  const [was, is] = [ui, tool].map((pairs) => groupBy(pairs, ([name]) => name));
  return [...new Set([...was!.keys(), ...is!.keys()])].flatMap((name) => {
    const [before, after] = [was!, is!].map((all) =>
      all
        .get(name)
        ?.map(([, value]) => value)
        .join(', '),
    );
    if (before === after) return [];
    if (before === undefined || after === undefined)
      return `${noun} ${name} is sent only by the ${after === undefined ? 'UI' : 'tool'}.`;
    const [one, other] = [before, after].map((value) => value.replace(/^"|"$/g, ''));
    // A token, a time and a random id are new for each request.
    const isToken = isSecretField(name, one!) || (noun === 'The header' && isLoginName(name));
    if (
      isToken ||
      (freshKind(one!) && freshKind(one!) === freshKind(other!) && !/(?:^|\.)id$/.test(name))
    )
      return [];
    return `${noun} ${name} is ${clip(before, 200)} from the UI, and ${clip(after, 200)} from the tool.`;
  });
}

/** The recorded values, under the names that another tool gives its parameters. */
export function argumentsFor(
  tool: Pick<ToolDescriptor, 'inputSchema'>,
  recorded: JsonObject,
): JsonObject {
  const { properties } = argumentsSchema(tool);
  const names = Object.keys(isJsonObject(properties) ? properties : {});
  const free = Object.keys(recorded).filter((name) => !names.includes(name));
  const lastWord = (name: string): string | undefined => splitWords(name).at(-1);
  const sourceOf = (name: string): string | undefined => {
    const source = Object.hasOwn(recorded, name)
      ? name
      : (nearest(name, free) ?? free.find((each) => lastWord(each) === lastWord(name)));
    if (free.includes(source!)) free.splice(free.indexOf(source!), 1);
    return source;
  };
  const sources = names.map((name) => [name, sourceOf(name)] as const);
  const isOneLeft = free.length === 1 && sources.filter(([, source]) => !source).length === 1;
  return Object.fromEntries(
    sources.flatMap(([name, source = isOneLeft ? free[0] : undefined]) =>
      source ? [[name, recorded[source]!]] : [],
    ),
  );
}
