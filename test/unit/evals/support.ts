import { jsonOfTable } from '../../../src/core/runs/evals/report/json-report.ts';
import { junitOfTable } from '../../../src/core/runs/evals/report/junit-report.ts';
import { JOBS } from '../../../src/core/runs/evals/run/jobs.ts';
import { readCases } from '../../../src/core/runs/evals/file/read-file.ts';
import { Suite } from '../../../src/core/runs/evals/run/run-evals.ts';
import { Masker } from '../../../src/core/secrets/masker.ts';
import { pipelineOn } from '../../fakes/host.ts';

export const ask = (content) => ({ role: 'user', type: 'message', content });

export const expects = (functionName, args?, rest = {}) => ({
  functionName,
  arguments: args,
  ...rest,
});

export const caseOf = (name, ...expectedCall) => ({ name, messages: [ask(name)], expectedCall });

export function casesOf(...cases) {
  const whole = cases.map((fields) => ({ messages: [ask('Do it')], ...fields }));
  return readCases(JSON.stringify(whole), 'evals.json');
}

export function expectation(expectedCall) {
  return casesOf({ expectedCall })[0].expected;
}

/** `newHost` is asked for each run of a case. */
export function run(cases, newHost, options = {}) {
  return new Suite(cases, options.runs ?? 1, new Masker()).run({
    policy: async () => true,
    isMocked: false,
    jobs: JOBS,
    signal: new AbortController().signal,
    fresh: async (evalCase) => pipelineOn(newHost(evalCase)),
    ...options,
  });
}

/** The result of a case that passed so many of its runs, and was wrong in the rest. */
export function scoring(name, passes, runs, rest = {}) {
  const trials = Array.from({ length: runs }, (_, index) => ({
    ...(index < passes ? { status: 'passed' } : { status: 'failed', cause: 'wrong' }),
    rows: [],
    durationMs: 1,
    ...rest,
  }));
  return { name, trials };
}

export const jsonReport = (results) => jsonOfTable({ columns: [{ results }] }, false);
export const junitReport = (results, file) => junitOfTable({ file, columns: [{ results }] });
