import { InputError } from '../errors.ts';
import { isJsonObject, type Json } from '../json/value.ts';
import { nearest } from '../nearest.ts';
import { RULES } from './all-rules.ts';
import { PRESETS, SEVERITIES, type Grading, type Level, type Preset } from './rule.ts';
import { quote } from './text/quote.ts';

export const CONFIG_FILE = 'toolscope.config.json';

const SETTINGS = ['version', 'preset', 'rules', '$schema'];
const LEVELS = [...SEVERITIES, 'off'];

/** Reads a config file. A typo in it is refused, since it would silently leave a rule unchanged. */
export function readConfig(value: Json, fileName: string): Partial<Grading> {
  const refuse = (cause: string): never => {
    throw new InputError(`${fileName}: ${cause}`);
  };
  const checkName = (name: string, known: string[], noun: string): void => {
    if (known.includes(name)) return;
    const meant = nearest(name, known);
    refuse(`there is no ${noun} ${quote(name)}.${meant ? ` Did you mean "${meant}"?` : ''}`);
  };
  const checkChoice = (choice: Json, known: readonly string[], field: string): void => {
    if (known.includes(choice as string)) return;
    refuse(`"${field}" must be one of ${known.join(', ')}, not ${quote(choice)}.`);
  };

  if (!isJsonObject(value)) return refuse('expected an object, such as {"rules": {...}}.');
  const { version = 1, preset, rules = {} } = value;
  if (version !== 1) refuse(`this Toolscope reads "version" 1, not ${quote(version)}.`);
  for (const setting of Object.keys(value)) checkName(setting, SETTINGS, 'setting');
  if (preset !== undefined) checkChoice(preset, PRESETS, 'preset');
  if (!isJsonObject(rules)) return refuse('"rules" must be an object, such as {"dry-run": "off"}.');
  const ids = RULES.map(({ id }) => id);
  for (const [id, level] of Object.entries(rules)) {
    checkName(id, ids, 'rule');
    checkChoice(level, LEVELS, id);
  }
  return { preset: preset as Preset | undefined, rules: rules as Record<string, Level> };
}
