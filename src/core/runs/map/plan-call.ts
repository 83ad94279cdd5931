import { isJsonObject, type Json, type JsonObject } from '../../base/json/value.ts';
import type { SchemaJobs } from '../../tools/schema/jobs.ts';
import { withGivenIds } from '../../tools/schema/given-inputs.ts';
import { KnownValues, type KnownValue } from '../../calls/known-values.ts';
import { isIdName } from '../../tools/schema/name-words.ts';
import { valuesOf } from '../../tools/schema/merged.ts';
import { mergePossible, parametersOf, type Parameter } from '../../tools/schema/parameters.ts';
import { argumentsSchema, type ToolDescriptor } from '../../tools/tool.ts';
import { writeReference, type Step } from '../../tools/route.ts';

/** A result that a call may take values from. */
export interface Source {
  tool: string;
  result: string;
  /** The calls that give the result. Empty if they are already on the way to the route. */
  steps: Step[];
}

export interface Plan {
  /** The call itself comes last, after those whose results it needs. */
  steps: Step[];
  /** It has a made-up id, so it is likely to fail, and is tried only when nothing else is left. */
  guesses: boolean;
}

/** A tool that only takes a choice, such as a tab's name, is called with this many of them. */
const MOST_CHOICES = 12;
/** How many known values are checked against a parameter's schema. */
const MOST_CANDIDATES = 5;

/** The ways to call a tool on a route. It has only its required arguments, and ids that are known. */
export async function planCalls(
  tool: ToolDescriptor,
  sources: readonly Source[],
  jobs: Pick<SchemaJobs, 'sample' | 'validate'>,
  inputs: readonly JsonObject[] = [],
): Promise<Plan[]> {
  const schema = argumentsSchema(tool);
  const sample = await jobs.sample(schema, { requiredOnly: true });
  const args: JsonObject = isJsonObject(sample) ? { ...sample } : {};
  const parameters = parametersOf(tool).filter(({ name }) => name !== 'idempotencyKey');
  const required = parameters.filter(({ name }) => Object.hasOwn(args, name));
  const toStep = (given: JsonObject): Step => {
    // Each call gets a new key when it is sent.
    const { idempotencyKey: _, ...rest } = given;
    return {
      tool: tool.name,
      ...(Object.keys(rest).length > 0 && { arguments: rest }),
      guarded: true,
    };
  };
  if (inputs.length > 0) {
    return inputs.map((input) => ({
      steps: [toStep(withGivenIds(args, [input]))],
      guesses: false,
    }));
  }

  const [only, ...others] = required.length > 0 ? required : parameters;
  const choices = only && others.length === 0 ? choicesOf(tool, only) : [];
  if (choices.length > 0) {
    return choices.map((choice) => ({ steps: [toStep({ [only!.name]: choice })], guesses: false }));
  }

  const known = new KnownValues();
  for (const source of sources) known.learn(source.tool, source.result);
  const findValue = async (name: string): Promise<KnownValue | undefined> => {
    for (const candidate of known.find(tool.name, name).slice(0, MOST_CANDIDATES)) {
      const problems = await jobs.validate(schema, { ...args, [name]: candidate.value });
      if (problems.length === 0) return candidate;
    }
    return undefined;
  };
  const references: [string, Json][] = [];
  const used = new Set<string>();
  let guesses = false;
  for (const parameter of parameters) {
    const { name } = parameter;
    const isRequired = required.includes(parameter);
    const isOpen = (isRequired || isIdName(name)) && choicesOf(tool, parameter).length === 0;
    const value = isOpen ? await findValue(name) : undefined;
    if (value) references.push([name, writeReference(value)]);
    if (value) used.add(value.tool);
    else guesses ||= isOpen && isRequired && isIdName(name);
  }
  const earlier = new Set(
    sources.filter((each) => used.has(each.tool)).flatMap((each) => each.steps),
  );
  return [{ steps: [...earlier, toStep({ ...args, ...Object.fromEntries(references) })], guesses }];
}

function choicesOf(tool: ToolDescriptor, { schemas }: Parameter): Json[] {
  const merged = mergePossible(tool, schemas);
  const listed = [...valuesOf(merged, 'enum').flat(), ...valuesOf(merged, 'const')];
  return [...new Set(listed)].slice(0, MOST_CHOICES);
}
