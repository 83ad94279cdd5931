import type { Rule } from './rule.ts';
import { annotationIgnored } from './rules/annotation-ignored.ts';
import { consequenceUndeclared } from './rules/consequence-undeclared.ts';
import { contextBudget } from './rules/context-budget.ts';
import { descriptionInjection } from './rules/description-injection.ts';
import { descriptionTooShort } from './rules/description-too-short.ts';
import { dryRun } from './rules/dry-run.ts';
import { fieldMisnamed } from './rules/field-misnamed.ts';
import { formatIsPattern } from './rules/format-is-pattern.ts';
import { hintReversed } from './rules/hint-reversed.ts';
import { idempotencyKey } from './rules/idempotency-key.ts';
import { nameNamespaced } from './rules/name-namespaced.ts';
import { parameterName } from './rules/parameter-name.ts';
import { parameterUndescribed } from './rules/parameter-undescribed.ts';
import { readUndeclared } from './rules/read-undeclared.ts';
import { schemaArrayItems } from './rules/schema-array-items.ts';
import { schemaClosed } from './rules/schema-closed.ts';
import { schemaInvalid } from './rules/schema-invalid.ts';
import { schemaRefUnresolved } from './rules/schema-ref-unresolved.ts';
import { schemaRequiredUndefined } from './rules/schema-required-undefined.ts';
import { schemaUnknownKeyword } from './rules/schema-unknown-keyword.ts';
import { schemaValueInvalid } from './rules/schema-value-invalid.ts';
import { scopeDeclared } from './rules/scope-declared.ts';
import { secretInPage } from './rules/secret-in-page.ts';
import { sideEffectConflict } from './rules/side-effect-conflict.ts';
import { sideEffectDeclared } from './rules/side-effect-declared.ts';

/** The rules that judge one descriptor. toolscope/kit bundles these, and no others. */
export const TOOL_RULES: readonly Rule[] = [
  fieldMisnamed,
  schemaInvalid,
  schemaUnknownKeyword,
  formatIsPattern,
  schemaRequiredUndefined,
  schemaRefUnresolved,
  schemaValueInvalid,
  schemaArrayItems,
  schemaClosed,
  nameNamespaced,
  descriptionTooShort,
  parameterUndescribed,
  parameterName,
  contextBudget,
  sideEffectDeclared,
  sideEffectConflict,
  hintReversed,
  annotationIgnored,
  readUndeclared,
  consequenceUndeclared,
  scopeDeclared,
  idempotencyKey,
  dryRun,
  descriptionInjection,
  secretInPage,
];
