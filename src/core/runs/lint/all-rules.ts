import type { Rule } from './rule.ts';
import type { Finding } from '../report/finding.ts';
import { actionNotSemantic } from './rules/action-not-semantic.ts';
import { actionWithoutConsequence } from './rules/action-without-consequence.ts';
import { actionWithoutName } from './rules/action-without-name.ts';
import { actionWithoutTool } from './rules/action-without-tool.ts';
import { clientLimits } from './rules/client-limits.ts';
import { contractDrift } from './rules/contract-drift.ts';
import { forbiddenTool } from './rules/forbidden-tool.ts';
import { formAutosubmitValue } from './rules/form-autosubmit-value.ts';
import { formCannotSubmit } from './rules/form-cannot-submit.ts';
import { formControlNotOffered } from './rules/form-control-not-offered.ts';
import { formNotRegistered } from './rules/form-not-registered.ts';
import { formWithoutToolname } from './rules/form-without-toolname.ts';
import { nameDuplicate } from './rules/name-duplicate.ts';
import { noTools } from './rules/no-tools.ts';
import { notInBrowser } from './rules/not-in-browser.ts';
import { originTrial } from './rules/origin-trial.ts';
import { registrationRefused } from './rules/registration-refused.ts';
import { TOOL_RULES } from './tool-rules.ts';

export const RULES: readonly Rule[] = [
  noTools,
  registrationRefused,
  notInBrowser,
  clientLimits,
  originTrial,
  ...TOOL_RULES,
  nameDuplicate,
  formNotRegistered,
  formWithoutToolname,
  formCannotSubmit,
  formControlNotOffered,
  formAutosubmitValue,
  actionWithoutName,
  actionNotSemantic,
  actionWithoutConsequence,
  actionWithoutTool,
  forbiddenTool,
  contractDrift,
];

const RULES_BY_ID = new Map(RULES.map((rule) => [rule.id, rule]));

export function ruleOf(finding: Finding): Rule {
  return RULES_BY_ID.get(finding.rule)!;
}
