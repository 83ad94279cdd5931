import type { Verdict } from '../core/runs/report/verdict.ts';
import { Project, type ProjectOptions } from '../node/project/project.ts';
import type { ConfigFile } from '../node/read-config.ts';
import type { Session } from '../node/session.ts';
import { commandMasker } from './masker.ts';
import { errorColors, plain, plainLine, report, warn, writeError } from './output.ts';
import { closeOnSignal } from './signals.ts';

/**
 * Opens the project that the flags name, and closes it however `work` or the process ends.
 * `unwritten` stands in for a config that is yet to be written.
 */
export async function withProject<T>(
  flags: ProjectOptions & { config?: string },
  work: (project: Project) => Promise<T>,
  unwritten?: ConfigFile,
): Promise<T> {
  const onNotice = (text: string): void => report(plainLine(text));
  const options = {
    ...flags,
    masker: commandMasker,
    onOutput: writeError,
    onNotice,
    onWarning: warn,
  };
  const project = unwritten
    ? new Project(unwritten, options)
    : await Project.open(flags.config, options);
  const forget = closeOnSignal(() => project.close());
  try {
    return await work(project);
  } finally {
    await project.close();
    forget();
  }
}

/** Sets the exit status of a run, and says why it fails where its findings do not. */
export function conclude(verdict: Verdict, ...failures: (string | undefined)[]): void {
  for (const failure of failures)
    if (failure) report(`${errorColors.red('error:')} ${plain(failure)}`);
  if (verdict === 'fail') process.exitCode ||= 1;
}

/** Opens one target whose tools can be called, with the config's login and server if it is on its origin. */
export function withSession<T>(
  spec: string,
  flags: ProjectOptions & { config?: string },
  work: (session: Session) => Promise<T>,
): Promise<T> {
  return withProject(flags, (project) => project.withSession(spec, ['page', 'module'], work));
}
