import { fieldName, type Path } from '../../../base/json/pointer.ts';
import { nestsDeeperThan, type Json } from '../../../base/json/value.ts';
import { count } from '../../../base/text.ts';
import { callsOf, clipName, type EvalCase, type EvalMessage, type Expectation } from './case.ts';
import { ASSERTION_KINDS, type Assertion } from './case.ts';
import { isCaseUrl } from './case-url.ts';
import { isConstraint, OPERATORS } from './constraint.ts';
import { isExactObject, type Exact, type ExactObject } from './exact.ts';
import { EVAL_LIMITS } from '../limits.ts';

export interface MalformedCase {
  name: string;
  /** The field, and what is wrong with it. */
  problem: string;
}

const NODE_KEYS = ['functionName', 'ordered', 'unordered'] as const;

/**
 * Unknown fields are allowed, but ignoring one of these common mistakes would change a case's
 * meaning.
 */
const SLIPS = {
  expectedCall: /^expected[_-]?calls?$/i,
  arguments: /^(args|arguments?)$/i,
  url: /^url$/i,
  assertions: /^assert(ions?|s)?$/i,
};

const UNKNOWN_OPERATOR = `is an unknown operator: use ${[...OPERATORS.keys()].join(', ')}`;

class Malformed extends Error {}

function refuse(path: Path, message: string): never {
  throw new Malformed(`${fieldName(path) || 'the case'} ${message}`);
}

export function readCase(value: Exact, index: number): EvalCase | MalformedCase {
  const name = nameOf(value) ?? `Case ${index + 1}`;
  try {
    return { name, ...readFields(objectAt(value, [])) };
  } catch (error) {
    if (error instanceof Malformed) return { name, problem: error.message };
    throw error;
  }
}

function nameOf(value: Exact): string | undefined {
  if (!isExactObject(value)) return undefined;
  const messages = Array.isArray(value.messages) ? value.messages.filter(isExactObject) : [];
  const name = [value.name, ...messages.map(({ content }) => content)].find(
    (text): text is string => typeof text === 'string' && text.trim() !== '',
  );
  return name && clipName(name);
}

function readFields(fields: ExactObject): Omit<EvalCase, 'name'> {
  if (nestsDeeperThan(fields as Json, EVAL_LIMITS.caseDepth)) {
    refuse([], `is nested deeper than the limit of ${EVAL_LIMITS.caseDepth} levels`);
  }
  stringAt(fields.name ?? '', ['name']);
  refuseSlip(fields, 'expectedCall', []);
  const messages = arrayAt(fields.messages, ['messages']).map((message, index) =>
    readMessage(message, ['messages', index]),
  );
  const members = readMembers(fields.expectedCall ?? [], ['expectedCall']);
  if (members.flatMap(callsOf).length > EVAL_LIMITS.callsPerCase) {
    refuse(['expectedCall'], `exceeds the limit of ${count(EVAL_LIMITS.callsPerCase, 'call')}`);
  }
  const expected = { kind: 'ordered' as const, members };
  return { ...readUrl(fields), messages, expected, ...readAssertions(fields) };
}

function readAssertions(fields: ExactObject): Pick<EvalCase, 'assertions' | 'allowsAnyCalls'> {
  refuseSlip(fields, 'assertions', []);
  const given = arrayAt(fields.assertions ?? [], ['assertions']);
  if (given.length === 0) return {};
  if (given.length > EVAL_LIMITS.callsPerCase)
    refuse(['assertions'], `exceeds the limit of ${count(EVAL_LIMITS.callsPerCase, 'assertion')}`);
  const assertions = given.map((each, index) => readAssertion(each, ['assertions', index]));
  return { assertions, ...(fields.expectedCall === undefined && { allowsAnyCalls: true }) };
}

function readAssertion(value: Exact, path: Path): Assertion {
  const fields = objectAt(value, path);
  if (fields.type !== 'dom') refuse([...path, 'type'], 'must be "dom"');
  const selector = stringAt(fields.selector, [...path, 'selector']);
  const expectation = objectAt(fields.expect, [...path, 'expect']);
  const kind = ASSERTION_KINDS.find((each) => Object.hasOwn(expectation, each));
  if (!kind || Object.keys(expectation).length > 1)
    refuse([...path, 'expect'], `must have exactly one of ${ASSERTION_KINDS.join(', ')}`);
  const at = [...path, 'expect', kind];
  const named = kind === 'attribute' ? objectAt(expectation[kind], at) : undefined;
  const attribute = named && stringAt(named.name, [...at, 'name']);
  const [expected, place] = named ? [named.value, [...at, 'value']] : [expectation[kind], at];
  if (kind === 'exists' && typeof expected !== 'boolean') refuse(at, 'must be true or false');
  if (expected === undefined) refuse(place, 'is missing: it must be a string, null or a matcher');
  checkMatcher(expected, place);
  return { selector, kind, attribute, expected };
}

function readUrl(fields: ExactObject): Pick<EvalCase, 'url'> {
  refuseSlip(fields, 'url', []);
  if (fields.url == null) return {};
  const url = stringAt(fields.url, ['url']);
  if (!isCaseUrl(url)) refuse(['url'], 'must be a path such as "/cart", or the address of a page');
  return { url };
}

function readMessage(value: Exact, path: Path): EvalMessage {
  const { type, role, content, name, arguments: args, response } = objectAt(value, path);
  const at = (key: string): Path => [...path, key];
  switch (type) {
    case 'message':
      if (role !== 'user' && role !== 'model') refuse(at('role'), 'must be "user" or "model"');
      return { type, role, content: stringAt(content, at('content')) };
    case 'functioncall':
      return {
        type,
        name: stringAt(name, at('name')),
        arguments: objectAt(args ?? {}, at('arguments')),
      };
    case 'functionresponse':
      if (response === undefined) refuse(at('response'), 'is missing');
      return { type, name: stringAt(name, at('name')), response };
    default:
      return refuse(at('type'), 'must be "message", "functioncall" or "functionresponse"');
  }
}

function readMembers(value: Exact | undefined, path: Path): Expectation[] {
  return arrayAt(value, path).map((member, index) => readExpectation(member, [...path, index]));
}

function readExpectation(value: Exact, path: Path): Expectation {
  const fields = objectAt(value, path);
  const at = (key: string): Path => [...path, key];
  const [kind = 'functionName', other] = NODE_KEYS.filter((key) => Object.hasOwn(fields, key));
  if (other) refuse(path, `has both ${kind} and ${other}: it can be only one of them`);
  if (kind !== 'functionName') return { kind, members: readMembers(fields[kind], at(kind)) };

  const functionName = stringAt(fields.functionName, at('functionName'));
  refuseSlip(fields, 'arguments', path);
  const { result, mockOutput } = fields;
  const optional = fields.optional ?? false;
  if (typeof optional !== 'boolean') refuse(at('optional'), 'must be true or false');
  const args = fields.arguments == null ? undefined : objectAt(fields.arguments, at('arguments'));
  checkMatcher(args, at('arguments'));
  checkMatcher(result, at('result'));
  return { kind: 'call', functionName, arguments: args, result, mockOutput, optional };
}

function checkMatcher(value: Exact | undefined, path: Path): void {
  if (isConstraint(value)) {
    for (const [name, operand] of Object.entries(value)) {
      const operator = OPERATORS.get(name) ?? refuse([...path, name], UNKNOWN_OPERATOR);
      const fault = operator.fault(operand);
      if (fault) refuse([...path, name], fault);
    }
  } else if (typeof value === 'object' && value !== null) {
    const children = Array.isArray(value) ? value.entries() : Object.entries(value);
    for (const [key, child] of children) checkMatcher(child, [...path, key]);
  } else if (typeof value === 'number' && !Number.isFinite(value)) {
    refuse(path, 'is a number too large for JavaScript');
  }
}

function refuseSlip(fields: ExactObject, key: keyof typeof SLIPS, path: Path): void {
  if (Object.hasOwn(fields, key)) return;
  const slip = Object.keys(fields).find((each) => SLIPS[key].test(each));
  if (slip) refuse([...path, slip], `would be ignored: name it ${key}`);
}

function objectAt(value: Exact | undefined, path: Path): ExactObject {
  return isExactObject(value) ? value : refuseType(value, path, 'an object');
}

function arrayAt(value: Exact | undefined, path: Path): Exact[] {
  return Array.isArray(value) ? value : refuseType(value, path, 'an array, in [ ]');
}

function stringAt(value: Exact | undefined, path: Path): string {
  return typeof value === 'string' ? value : refuseType(value, path, 'a string');
}

function refuseType(value: Exact | undefined, path: Path, type: string): never {
  return refuse(path, value === undefined ? `is missing: it must be ${type}` : `must be ${type}`);
}
