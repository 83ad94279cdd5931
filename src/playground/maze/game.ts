// Rooms are at the odd rows and columns, and what parts them lies in between.
const PLAN = [
  '+-+-+-+-+-+',
  '|     |   |',
  '+-+ + + + +',
  '|   | D |p|',
  '+ +-+-+ +-+',
  '| |     |X|',
  '+ + +-+-+ +',
  '|k|   R   |',
  '+-+-+-+-+-+',
];

export const DIRECTIONS = { north: [0, -1], east: [1, 0], south: [0, 1], west: [-1, 0] } as const;
export type Direction = keyof typeof DIRECTIONS;

export const ITEMS: Record<string, string> = { k: 'key', p: 'pickaxe' };
export const OBSTACLES: Record<string, { blockedBy: string; needs: string }> = {
  D: { blockedBy: 'door', needs: 'key' },
  R: { blockedBy: 'rubble', needs: 'pickaxe' },
};

/** A move that the rules forbid. */
export class Foul extends Error {}

export interface Square {
  sign: string;
  items: string[];
  visited: boolean;
}

export interface View {
  position: { x: number; y: number };
  exits: { direction: Direction; visited: boolean; blockedBy?: string; needs?: string }[];
  items: string[];
  carrying: string | null;
  escaped: boolean;
}

export class Game {
  readonly squares: Square[][] = PLAN.map((line) =>
    line
      .split('')
      .map((sign) => ({ sign, items: ITEMS[sign] ? [ITEMS[sign]] : [], visited: false })),
  );
  x = 0;
  y = 0;
  carrying: string | null = null;

  constructor() {
    this.#room.visited = true;
  }

  look(): View {
    const exits = (Object.keys(DIRECTIONS) as Direction[])
      .filter((direction) => !this.#isWall(direction))
      .map((direction) => ({
        direction,
        visited: this.#towards(direction, 2).visited,
        ...OBSTACLES[this.#towards(direction, 1).sign],
      }));
    const { x, y, carrying } = this;
    const { items, sign } = this.#room;
    return { position: { x, y }, exits, items: [...items], carrying, escaped: sign === 'X' };
  }

  move(direction: Direction): string {
    const obstacle = OBSTACLES[this.#passage(direction).sign];
    if (obstacle)
      throw new Foul(`The ${obstacle.blockedBy} is in the way. Use the ${obstacle.needs} on it.`);
    this.x += DIRECTIONS[direction][0];
    this.y += DIRECTIONS[direction][1];
    this.#room.visited = true;
    return this.#room.sign === 'X' ? 'You are out of the maze!' : `You walk ${direction}.`;
  }

  pickUp(item: string): string {
    const { items } = this.#room;
    if (!items.includes(item)) throw new Foul(`There is no ${item} in this room.`);
    if (this.carrying) throw new Foul(`Your hands are full. Drop the ${this.carrying} first.`);
    items.splice(items.indexOf(item), 1);
    this.carrying = item;
    return `You pick up the ${item}.`;
  }

  drop(item: string): string {
    this.#mustCarry(item);
    this.#room.items.push(item);
    this.carrying = null;
    return `You drop the ${item}.`;
  }

  use(item: string, direction: Direction): string {
    this.#mustCarry(item);
    const passage = this.#passage(direction);
    const obstacle = OBSTACLES[passage.sign];
    if (obstacle?.needs !== item) throw new Foul(`The ${item} is of no use to the ${direction}.`);
    passage.sign = ' ';
    return `The ${obstacle.blockedBy} gives way to the ${item}.`;
  }

  get #room(): Square {
    return this.#towards('north', 0);
  }

  #towards(direction: Direction, distance: number): Square {
    const [dx, dy] = DIRECTIONS[direction];
    return this.squares[2 * this.y + 1 + dy * distance]![2 * this.x + 1 + dx * distance]!;
  }

  #isWall(direction: Direction): boolean {
    return '-|'.includes(this.#towards(direction, 1).sign);
  }

  #passage(direction: Direction): Square {
    if (!Object.hasOwn(DIRECTIONS, direction)) throw new Foul('Go north, east, south or west.');
    if (this.#isWall(direction)) throw new Foul(`There is a wall to the ${direction}.`);
    return this.#towards(direction, 1);
  }

  #mustCarry(item: string): void {
    if (this.carrying !== item) throw new Foul(`You are not carrying the ${item}.`);
  }
}
