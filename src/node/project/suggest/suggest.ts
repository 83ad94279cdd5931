import { InputError } from '../../../core/base/errors.ts';
import { RealWrites } from '../../../core/calls/trace/real-writes.ts';
import {
  harProspect,
  rankCandidates,
  type Candidate,
  type Prospect,
} from '../../../core/runs/suggest/candidates.ts';
import type { Draft } from '../../../core/runs/suggest/draft.ts';
import { tasksInHar } from '../../../core/runs/suggest/har.ts';
import type { Masker } from '../../../core/secrets/masker.ts';
import { distinctGaps, type Gap } from '../../../core/tools/gaps.ts';
import { bareRoute } from '../../../core/tools/route.ts';
import { readJsonFile } from '../../read-file.ts';
import type { Session } from '../../session.ts';
import { configuredApp, namedApp, withApp } from '../app.ts';
import { withMap } from '../map.ts';
import type { Project } from '../project.ts';
import { signInOnce } from '../sign-in.ts';
import { Survey, type SurveyOptions } from './survey.ts';

export interface SuggestOptions extends Pick<
  SurveyOptions,
  'allowIrreversible' | 'signal' | 'exclude'
> {
  /** The path of a HAR file. */
  har?: string;
  maxPages?: number;
}

export interface Suggestions {
  candidates: (Candidate & { draft: Draft })[];
  gaps: Gap[];
}

const NOT_COMPARED = {
  message: 'No app was named, so the tasks were not compared with any tools.',
};

/** What users can do in an app, and which tool covers each. No `spec` means the config's app, if there is one. */
export async function suggest(
  project: Project,
  spec: string | undefined,
  options: SuggestOptions,
): Promise<Suggestions> {
  const { config, masker } = project;
  const { har, signal, maxPages, exclude } = options;
  const recorded = har === undefined ? { tasks: [], gaps: [] } : await readHar(har);
  const prospects = recorded.tasks.map((task) => harProspect(task, config.readRequests));
  const survey = surveyOf(project, options);
  if (spec === undefined && !config.url && har !== undefined)
    return ranked(survey, masker, prospects, [...recorded.gaps, NOT_COMPARED]);

  const target = spec === undefined ? await configuredApp(project) : namedApp(project, spec);
  if (spec === undefined) await signInOnce(project, signal);
  const mapping = {
    signal,
    maxPages,
    exclude,
    writes: new RealWrites(),
    isConfigsApp: false,
    followsHome: spec !== undefined,
  };
  const gaps = await withMap(project, target, mapping, async (map, app) => {
    await survey.app(app, target.url, map.routes.map(bareRoute), prospects.length > 0);
    return map.gaps;
  });
  return ranked(survey, masker, prospects, [...recorded.gaps, ...gaps]);
}

/** The same for the config's routes alone, as the report of `ci` shows it. */
export async function suggestOnRoutes(
  project: Project,
  options: SuggestOptions,
): Promise<Suggestions> {
  const { url, routes } = await configuredApp(project);
  const survey = surveyOf(project, options);
  await withApp(project, { url, signal: options.signal }, (app) =>
    survey.app(app, url, routes, false),
  );
  return ranked(survey, project.masker);
}

/** The same for the one page that a session shows. */
export async function suggestOnPage(
  session: Session,
  route: string,
  options: SurveyOptions,
): Promise<Suggestions> {
  const survey = new Survey(options);
  await survey.forms(session, route);
  if (survey.hasRequestsToCompare) await survey.tools(session);
  return ranked(survey, session.masker);
}

function surveyOf({ config }: Project, options: SuggestOptions): Survey {
  return new Survey({
    ...options,
    inputs: config.inputs,
    exclude: [...(config.exclude ?? []), ...(options.exclude ?? [])],
  });
}

function ranked(
  survey: Survey,
  masker: Masker,
  others: Prospect[] = [],
  gaps: Gap[] = [],
): Suggestions {
  return {
    candidates: rankCandidates(
      [...survey.prospects, ...others],
      survey.sent,
      [...survey.toolNames],
      masker,
    ),
    gaps: masker.value(distinctGaps([...gaps, ...survey.gaps])),
  };
}

async function readHar(path: string): Promise<ReturnType<typeof tasksInHar>> {
  if (/\.zip$/i.test(path))
    throw new InputError(
      `${path} is an archive. Record to a name that ends in .har, which keeps all in one file.`,
    );
  return tasksInHar((await readJsonFile(path)).value, path);
}
