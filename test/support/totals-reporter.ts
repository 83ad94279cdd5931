/** Prints the run's totals on a line of their own, which CI reads. */
export default class TotalsReporter {
  onTestRunEnd(modules, unhandledErrors) {
    const count = (state) =>
      modules.reduce((sum, module) => sum + [...module.children.allTests(state)].length, 0);
    const brokenFiles = modules.filter((module) => module.errors().length > 0).length;
    const failed = count('failed') + brokenFiles + unhandledErrors.length;
    process.stdout.write(`\n${count('passed')} passed, ${failed} failed\n`);
  }
}
