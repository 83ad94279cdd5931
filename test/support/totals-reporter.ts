/** Prints what was skipped and why, and the run's totals on a line of their own, which CI reads. */
export default class TotalsReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const count = (state) =>
      modules.reduce((sum, module) => sum + [...module.children.allTests(state)].length, 0);
    const brokenFiles = modules.filter((module) => module.errors().length > 0).length;
    const failed = count('failed') + brokenFiles + unhandledErrors.length;
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    const reasons = skipped.map((test) => test.result().note ?? test.fullName);
    for (const reason of new Set(reasons)) {
      const times = reasons.filter((each) => each === reason).length;
      process.stdout.write(`Skipped ${times}: ${reason}\n`);
    }
    process.stdout.write(`\n${count('passed')} passed, ${failed} failed\n`);
  }
}
