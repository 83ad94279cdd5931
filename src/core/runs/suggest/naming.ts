import { splitWords } from '../../base/split-words.ts';
import { methodOf } from '../../calls/guard/outgoing.ts';
import type { Exchange } from '../../tools/recording.ts';
import { shapeOf } from '../contract/paths.ts';
import type { Draft, Parameter } from './draft.ts';
import { described, wordsOf } from './parameters.ts';
import { operationOf } from './request.ts';
import { singular } from './ties.ts';

const VERBS: Record<string, string> = {
  POST: 'create',
  PUT: 'update',
  PATCH: 'update',
  DELETE: 'delete',
};
/** A button that says only this does not say what it does. */
const SAYS_NOTHING = /^(?:submit|ok|go|yes|confirm|done|apply|continue)$/;
const NOT_A_NOUN =
  /^(?:api|v\d*|id|json|php|html?|index|graphql|ajax|admin|rest|new|edit|add|create|update|delete|change|search|save)$/;
const MOST_INPUTS_NAMED = 6;
const LONGEST_NAME = 30;

/** A name and a description from the words of the task's button, its request and its controls. */
export function wordingOf(
  label: string,
  request: Exchange | undefined,
  effect: Draft['effect'],
  parameters: readonly Parameter[],
): Pick<Draft, 'name' | 'description'> {
  const operation = splitWords((request && operationOf(request)) ?? '');
  const path = request
    ? splitWords(shapeOf(new URL(request.url).pathname).replace(/[^/]*(?:%|-.*-)[^/]*/g, ''))
    : [];
  const ownWords = new Set(
    [...operation, ...path, ...parameters.flatMap(({ name }) => splitWords(name))].map(singular),
  );
  // A button may name its record, as "Delete Anna's note" does. The capitals give that away.
  const said = label
    .split(/[\s,.!?]+/)
    .filter(
      (word, index) =>
        index === 0 || /^[a-z]+$/.test(word) || ownWords.has(singular(word.toLowerCase())),
    )
    .slice(0, 4)
    .flatMap((word) => splitWords(word.normalize('NFD').replace(/\p{M}/gu, '')))
    .filter((word) => !SAYS_NOTHING.test(word));
  const isList = effect === 'read' && !parameters.some(({ name }) => name.endsWith('Id'));
  const readVerb = isList ? (parameters.length > 0 ? 'search' : 'list') : 'get';
  const action =
    request?.method === 'POST' && effect !== 'read' ? actionIn(path, said[0]) : undefined;
  const writeVerb = effect === 'irreversible' ? 'delete' : (action ?? verbOf(request, path));
  const method = effect === 'read' ? readVerb : writeVerb;
  const subject =
    path.findLast((word) => !NOT_A_NOUN.test(word) && word !== action) ??
    splitWords(parameters[0]?.name ?? '')[0] ??
    'page';
  const noun = isList ? subject : singular(subject);
  // The name of a link that was followed is usually its record's own.
  const isLink = effect === 'read' && !parameters.some(({ control }) => control !== undefined);
  const verb = (isLink ? undefined : said[0]) ?? method;
  const byButton = said.length > 1 && !isLink ? said : undefined;
  const words = byButton ?? (operation.length > 1 ? operation : [verb, operation[0] ?? noun]);
  const name = [...new Set(words)].join('_').slice(0, LONGEST_NAME).replace(/_$/, '');

  // A name such as `q` says nothing, so its label stands for it.
  const inputs = parameters.map(({ name, schema }) =>
    wordsOf(name.length > 2 ? name : schema.description!.split(':')[0]!.replace(/^The /, '')),
  );
  if (inputs.length > MOST_INPUTS_NAMED) inputs.splice(MOST_INPUTS_NAMED, Infinity, 'and more');
  const sentences = [
    `${described(name.replaceAll('_', ' '))}, as a user does in the page.`,
    inputs.length > 0 && `It takes: ${inputs.join(', ')}.`,
    effect === 'read' && 'It returns what the server answers.',
    effect === 'irreversible' && 'This cannot be undone.',
  ];
  return { name, description: sentences.filter(Boolean).join(' ') };
}

/**
 * A form can only post, so its path says what it does: `/books/:id/renew`. A plural there is a list,
 * and so is `/products/:id/cart` if the button has a verb of its own.
 */
function actionIn(path: readonly string[], buttonVerb: string | undefined): string | undefined {
  const last = path.at(-1) ?? '';
  const isAction = path.at(-2) === 'id' && last !== 'id' && singular(last) === last;
  return isAction && (buttonVerb ?? last) === last ? last : undefined;
}

function verbOf(request: Exchange | undefined, path: readonly string[]): string {
  if (request?.kind === 'form' && path.at(-1) === 'id') return 'update';
  return VERBS[request ? methodOf(request) : ''] ?? 'submit';
}
