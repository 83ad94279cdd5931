import { byId, element } from '../shared/dom.ts';
import { OBSTACLES, type Game, type Square } from './game.ts';

export function draw(game: Game): void {
  byId('squares').replaceChildren(...game.squares.flat().map(drawSquare));
  byId('player').style.setProperty('--x', String(game.x));
  byId('player').style.setProperty('--y', String(game.y));
  byId('carrying').textContent = game.carrying ?? 'nothing';
}

export function tell(story: string[]): void {
  byId('steps').textContent = String(story.length);
  byId('maze-status').textContent = story.at(-1) ?? '';
  const earlier = story.slice(-7, -1).reverse();
  byId('story').replaceChildren(...earlier.map((line) => element('li', {}, line)));
}

function drawSquare({ sign, items, visited }: Square): HTMLElement {
  const kind = '+-|'.includes(sign) ? 'wall' : OBSTACLES[sign]?.blockedBy;
  const labels = sign === 'X' ? ['exit', ...items] : items;
  return element(
    'div',
    { className: kind ?? (visited ? 'visited' : '') },
    ...labels.map((label) => element('span', { className: label }, label)),
  );
}
