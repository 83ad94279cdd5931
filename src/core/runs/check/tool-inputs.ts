import { messageOf } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json/value.ts';
import { fingerprint } from '../../tools/schema/equal.ts';
import { inputsFor, withGivenIds } from '../../tools/schema/given-inputs.ts';
import { parameterOf, parametersOf } from '../../tools/schema/parameters.ts';
import { argumentsSchema, type Tool } from '../../tools/tool.ts';
import { Halt } from './checked-page.ts';
import type { InvalidInput } from './inputs/jobs.ts';
import { CHECK_LIMITS, type CheckOptions } from './options.ts';
import { seedFor, withStandInKey } from './seeds.ts';
import type { ValueSources } from './value-sources.ts';

/** The likeliest inputs that are tried, until one succeeds. */
const FIRST_TRIES = 5;

interface Sources {
  options: CheckOptions;
  values: ValueSources;
}

/** Makes the inputs of one tool. It throws a `Halt` if it cannot. */
export class ToolInputs {
  /** The valid input from which the others are made: the likeliest, until one has succeeded. */
  base?: JsonObject;
  readonly #tool: Tool;
  readonly #sources: Sources;
  readonly #isRead: () => boolean;
  readonly #tried: ReadonlySet<string>;
  readonly #schema: JsonObject;

  /** `tried` has the fingerprints of the inputs that have been sent. */
  constructor(tool: Tool, sources: Sources, isRead: () => boolean, tried: ReadonlySet<string>) {
    this.#tool = tool;
    this.#sources = sources;
    this.#isRead = isRead;
    this.#tried = tried;
    this.#schema = argumentsSchema(tool);
  }

  async likely(): Promise<JsonObject[]> {
    const { options, values } = this.#sources;
    const made = await madeBy(options.jobs.likelyInputs(this.#schema, values.knownFor(this.#tool)));
    if (made.length === 0) throw new Halt('has a schema for which no valid input was found');
    const given = this.#given.map((each) => ({ ...made[0], ...each }));
    const inputs = [...given, ...made].slice(0, FIRST_TRIES).map((args) => this.#forReal(args));
    const lacking = parametersOf(this.#tool).find(
      ({ name, required }) => required && name in made[0]! && !(name in inputs[0]!),
    );
    if (lacking) throw new Halt(`needs "${lacking.name}", which its "inputs" do not give`);
    this.base ??= inputs[0];
    return inputs;
  }

  /** Up to so many valid inputs that have not been sent. */
  async valid(count: number): Promise<JsonObject[]> {
    const { options, values } = this.#sources;
    if (count <= 0) return [];
    const plan = {
      known: values.knownFor(this.#tool),
      seed: seedFor(options.seed ?? CHECK_LIMITS.seed, this.#tool.name),
      count: count + this.#tried.size,
    };
    const made = await madeBy(options.jobs.validInputs(this.#schema, this.base!, plan));
    const inputs = made.map((args) => this.#forReal(args));
    return inputs.filter((args) => !this.#tried.has(fingerprint(args))).slice(0, count);
  }

  /** A form's controls decide what its handler gets, and they keep or clamp what does not fit. */
  async invalid(count: number): Promise<InvalidInput[]> {
    if (this.#tool.form || count <= 0) return [];
    return madeBy(this.#sources.options.jobs.invalidInputs(this.#schema, this.base!, count));
  }

  smaller(args: JsonObject): Promise<JsonObject[]> {
    return this.#sources.options.jobs.smallerInputs(this.#schema, args).catch(() => []);
  }

  /** Where the user has given a write its ids, any other may be that of a real record. */
  isAllowed(args: JsonObject): boolean {
    return this.#given.length === 0 || fingerprint(this.#withGivenIds(args)) === fingerprint(args);
  }

  get #given(): readonly JsonObject[] {
    return inputsFor(this.#sources.options.givenInputs, this.#tool.name);
  }

  /** A write's input is no dry run, and has a place for a key if the tool takes one. */
  #forReal(args: JsonObject): JsonObject {
    if (this.#isRead()) return args;
    const isDry = args.dryRun === true && parameterOf(this.#tool, 'dryRun');
    return withStandInKey(
      this.#tool,
      this.#withGivenIds(isDry ? { ...args, dryRun: false } : args),
      '',
    );
  }

  #withGivenIds(args: JsonObject): JsonObject {
    return this.#isRead() ? args : withGivenIds(args, this.#given);
  }
}

function madeBy<T>(job: Promise<T>): Promise<T> {
  return job.catch((error: unknown) => {
    throw new Halt(`has a schema for which no input could be made. ${messageOf(error)}`);
  });
}
