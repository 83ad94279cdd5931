import type { Json, JsonObject } from '../../base/json/value.ts';
import type { Effect } from '../../tools/effect.ts';
import type { Control, Kept } from '../../tools/recording.ts';

/** The keywords that a control or a recorded value can give. */
export type ValueSchema = {
  type: 'string' | 'number' | 'integer' | 'boolean' | 'array';
  description?: string;
  enum?: (string | number)[];
  format?: 'email' | 'date' | 'uri';
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  items?: ValueSchema;
};

export interface Parameter {
  name: string;
  schema: ValueSchema;
  required: boolean;
  /** The `name` of its control. */
  control?: string;
}

/** Where one value of a request comes from. */
export type Value =
  | { from: 'constant'; value: Json }
  /** `whenOn`: it is sent as this text if true, and else not at all. `otherwise` stands in for none. */
  | { from: 'parameter'; name: string; asText?: boolean; whenOn?: string; otherwise?: Json }
  | { from: 'answer'; step: number; path: (string | number)[] }
  | ({ from: 'page' } & Omit<Kept, 'value'>)
  | { from: 'fresh'; kind: 'uuid' | 'milliseconds' | 'seconds' | 'iso' }
  /** A secret whose source was not found. */
  | { from: 'unknown' }
  | { from: 'text'; parts: Value[] }
  | { from: 'encoded'; as: 'segment' | 'json'; value: Value }
  | { from: 'list'; items: Value[] }
  | { from: 'object'; members: Named[] };

export type Named = [name: string, value: Value];

export interface Step {
  method: string;
  /** Without its query. */
  url: Value;
  query: Named[];
  headers: Named[];
  body?:
    { type: 'json' | 'text'; value: Value } | { type: 'fields' | 'multipart'; fields: Named[] };
  sendsCookiesAbroad?: boolean;
  /** It is answered with a page, and not with data. */
  isForm: boolean;
  isGraphql: boolean;
}

/** One tool for one task. It holds no recorded value but the constants of its requests. */
export interface Draft {
  name: string;
  description: string;
  effect: Effect;
  returnsUsersText: boolean;
  parameters: Parameter[];
  /** Empty for a form that sent no request. */
  steps: Step[];
  /** Present if the task was to submit a real `<form>`. */
  form?: { selector: string; controls: Pick<Control, 'name' | 'label'>[] };
  /** What its author must know, or still do. */
  notes: string[];
}

export function inputSchemaOf({ parameters }: Draft): JsonObject {
  const required = parameters.filter((each) => each.required).map(({ name }) => name);
  return {
    type: 'object',
    properties: Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
    ...(required.length > 0 && { required }),
  };
}
