import { distance } from 'fastest-levenshtein';
import { toPointer } from '../../../base/json/pointer.ts';
import { quote } from '../../../secrets/quote.ts';
import type { Rule } from '../rule.ts';
import type { LintedDescriptor } from '../subject.ts';
import { meantAnnotation } from './annotation-ignored.ts';

/** By field, what other SDKs call it, in lower case and without separators. */
const OTHER_NAMES = {
  inputSchema:
    'parameters params schema input inputs args arguments jsonschema argsschema paramsschema parametersjsonschema',
  outputSchema: 'output outputs returns responseschema resultschema responsejsonschema',
  annotations: 'hints',
  description: 'desc',
  title: 'displayname',
  sideEffect: 'effect',
  scope: '',
} as const;

type Field = keyof typeof OTHER_NAMES;

export const fieldMisnamed: Rule = {
  id: 'field-misnamed',
  recommended: 'error',
  strict: 'error',
  finds:
    "A field of a descriptor that is a slip for a real one, or another SDK's name for it, such as `parameters`. Other fields of your own pass.",
  why: 'The browser drops it without a word, so agents get a tool with no parameters, or no hint.',
  fix: 'Rename the field, or move it to where the message says.',
  checkTool({ tool }, report) {
    for (const name of tool.otherFields ?? []) {
      const advice = adviceOn(name, tool);
      if (advice)
        report(toPointer([name]), `The browser drops the field ${quote(name)}. ${advice}`);
    }
  },
};

function adviceOn(name: string, tool: LintedDescriptor): string | undefined {
  if (name === 'exposedTo')
    return tool.exposedTo ? undefined : 'It is an option: registerTool(tool, {exposedTo}).';
  const word = name.toLowerCase().replace(/[_-]/g, '');
  // Two letters apart from a short name is often another word.
  const isSlipFor = (field: string): boolean =>
    distance(word, field.toLowerCase()) <= (field.length > 6 ? 2 : 0);
  const fields = Object.keys(OTHER_NAMES) as Field[];
  const field =
    fields.find((each) => OTHER_NAMES[each].split(' ').includes(word)) ?? fields.find(isSlipFor);
  if (field) return tool[field] ? undefined : `Name it "${field}".`;
  const hint =
    /hint|^(?:is)?(?:readonly|destructive|consequential|debugging)$/.test(word) &&
    meantAnnotation(name);
  return hint && tool.annotations?.[hint] === undefined
    ? `Write annotations: {${hint}: …}.`
    : undefined;
}
