import { fail, runCommand } from './program.ts';
import { isInterrupted } from './signals.ts';

// A reader such as `head` may leave early, which is no failure: the other stream is still read.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || error.code === 'ECONNRESET') return;
    if (stream === process.stdout) fail(new Error(`Cannot write the output: ${error.message}`));
    process.exit(1);
  });
}

// Node would exit with 0 if nothing were left to wait for, though the command has not finished.
const brokeOff = (): void => fail(new Error('The command broke off before its end.'));
process.once('beforeExit', brokeOff);

void runCommand(process.argv.slice(2)).then(() => {
  process.off('beforeExit', brokeOff);
  // A kit module may hold timers or sockets that would keep the process alive.
  // The error of a last write comes a little after that write's callback.
  const exit = (): unknown => setImmediate(() => process.exit());
  if (!isInterrupted()) process.stdout.write('', () => process.stderr.write('', exit));
});
