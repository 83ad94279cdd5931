import { expect, test } from 'vitest';
import { Foul, Game } from '../../../src/playground/maze/game.ts';

const DIRECTION = { n: 'north', e: 'east', s: 'south', w: 'west' };

function walk(game, path) {
  for (const step of path) game.move(DIRECTION[step]);
}

test('the way out needs the key, and then free hands for the pickaxe', () => {
  const game = new Game();
  walk(game, 'ees');
  expect(game.look().exits).toContainEqual({
    direction: 'east',
    visited: false,
    blockedBy: 'door',
    needs: 'key',
  });
  expect(() => game.move('east')).toThrow('The door is in the way');
  expect(() => game.use('key', 'east')).toThrow('not carrying');

  walk(game, 'nwswss');
  game.pickUp('key');
  walk(game, 'nnenes');
  game.use('key', 'east');
  walk(game, 'enes');
  expect(() => game.pickUp('pickaxe')).toThrow('Drop the key first');
  game.drop('key');
  game.pickUp('pickaxe');
  expect(game.look()).toMatchObject({ items: ['key'], carrying: 'pickaxe', escaped: false });

  walk(game, 'nwsswwse');
  game.use('pickaxe', 'east');
  walk(game, 'een');
  expect(game.look().escaped).toBe(true);
});

test.each(['north', 'up', 'constructor', undefined])(
  'a move %s at the start is a foul',
  (direction) => {
    const game = new Game();
    expect(() => game.move(direction)).toThrow(Foul);
    expect(game.look().position).toEqual({ x: 0, y: 0 });
  },
);
