import { toPointer } from '../../../base/json/pointer.ts';
import type { Json } from '../../../base/json/value.ts';
import type { SchemaNode } from '../../../tools/schema/walk.ts';
import { presetCredential } from '../../../secrets/fields.ts';
import type { ReportAt, Rule } from '../rule.ts';
import { pathOf } from '../schema/nodes.ts';
import { quote } from '../../../secrets/quote.ts';
import { findSecrets, hintOf } from '../../../secrets/shapes.ts';

export const secretInPage: Rule = {
  id: 'secret-in-page',
  recommended: 'error',
  strict: 'error',
  finds:
    'A credential in a descriptor: a key or token in a known format, or the `default` or `const` ' +
    'of a parameter such as `apiKey` or `password`, or one with `"format": "password"`. Placeholders pass, ' +
    'and so does the default of a parameter with `"x-secret": false`. Findings mask the credential.',
  why: 'Every visitor can read a descriptor, and every agent sends it to a model provider.',
  fix: 'Revoke the credential, and keep the new one on the server.',
  checkTool({ tool, schemas }, report) {
    const { name, title, description, inputSchema, outputSchema, annotations, scope } = tool;
    scan(
      { name, title, description, inputSchema, outputSchema, annotations, scope } as Json,
      [],
      report,
    );
    for (const node of schemas) checkPresetValue(node, report);
  },
};

function scan(value: Json | undefined, path: string[], report: ReportAt): void {
  if (typeof value === 'string') {
    for (const { kind, secret } of findSecrets(value)) {
      report(toPointer(path), `This looks like ${kind}: ${hintOf(secret)}`);
    }
  } else if (typeof value === 'object' && value !== null) {
    for (const key of Object.keys(value)) {
      path.push(key);
      scan(key, path, report);
      scan((value as Record<string, Json>)[key], path, report);
      path.pop();
    }
  }
}

function checkPresetValue(node: SchemaNode, report: ReportAt): void {
  const preset = presetCredential(node);
  if (!preset || findSecrets(preset.value).length > 0) return;
  const { keyword, value } = preset;
  const message = `The ${keyword} of ${quote(node.key)} looks like a credential: ${hintOf(value)}`;
  report(pathOf(node, keyword), message);
}
