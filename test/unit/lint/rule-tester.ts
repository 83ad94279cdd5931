import { describe, expect, test } from 'vitest';
import { lintPage } from '../../../src/core/runs/lint/lint-page.ts';
import { lintTool } from '../../../src/core/runs/lint/lint-tool.ts';
import { toolOf } from '../../fakes/host.ts';

/** The fields of a tool whose one parameter, `a`, has this schema. */
export function parameter(schema, root = {}) {
  return { inputSchema: { type: 'object', properties: { a: schema }, ...root } };
}

export function input(schema) {
  return { inputSchema: { type: 'object', ...schema } };
}

function frameOf({ id = '0', tools = [], ...rest }) {
  const listed = tools.map((tool) => toolOf({ frameId: id, ...tool }));
  return { id, origin: 'https://shop.example', tools: listed, refusals: [], ...rest };
}

/** A case is the fields of one tool, or `{frames}` for a whole page. */
export function findingsOf(rule, subject, grading = { preset: 'strict' }) {
  const findings = subject.frames
    ? lintPage({ ...subject, frames: subject.frames.map(frameOf) }, grading).findings
    : lintTool(toolOf({ name: 'cart.add', ...subject }), grading);
  return findings.filter((finding) => finding.rule === rule);
}

/** `flags` gives each case with its one finding: a part of the message, and perhaps the path. */
export function testRule(rule, { passes, flags }) {
  describe(rule, () => {
    test.each(Object.entries(passes))('passes %s', (_, subject) => {
      expect(findingsOf(rule, subject)).toEqual([]);
    });
    test.each(Object.entries(flags))('flags %s', (_, [subject, message, path]) => {
      expect(findingsOf(rule, subject)).toMatchObject([
        { message: expect.stringContaining(message), ...(path && { path }) },
      ]);
    });
  });
}
