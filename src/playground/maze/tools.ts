import { registerTool, type WebMcpTool } from '../shared/webmcp.ts';
import { draw, tell } from './draw.ts';
import { DIRECTIONS, Foul, Game, ITEMS, type Direction } from './game.ts';

type Tool = WebMcpTool<{ direction: Direction; item: string }>;

let game = new Game();
let story: string[] = [];
let offered = new AbortController();

/** Replaces the page's tools. */
function offer(tools: Tool[]): void {
  offered.abort();
  offered = new AbortController();
  for (const tool of tools) registerTool(tool, offered.signal);
}

/** Makes a move, draws it, and answers with what the player sees now. */
function play(move: () => string): object {
  try {
    story.push(move());
  } catch (error) {
    if (!(error instanceof Foul)) throw error;
    story.push(error.message);
    return { status: 'error', code: 'not_possible', message: error.message };
  } finally {
    draw(game);
    tell(story);
  }
  const view = game.look();
  if (view.escaped) setTimeout(offer, 0, [START]);
  return { message: story.at(-1), ...view };
}

function takes(properties: object): object {
  return {
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

const direction = {
  type: 'string',
  enum: Object.keys(DIRECTIONS),
  description: 'The direction of one of the exits of the room',
};
const item = { type: 'string', enum: Object.values(ITEMS), description: 'The name of the item' };

const START: Tool = {
  name: 'startMaze',
  title: 'Start the maze',
  description:
    'Starts a new game in the maze, and brings the tools to play it. The goal is to find the exit: the game is won when a result says escaped.',
  sideEffect: 'write',
  execute() {
    game = new Game();
    story = [];
    // Some Chrome versions fail a call whose tool is removed before it has answered.
    setTimeout(offer, 0, MOVES);
    return play(() => 'You step into the maze.');
  },
};

const MOVES: Tool[] = [
  {
    name: 'look',
    title: 'Look around',
    description:
      'Describes the room: its position (x grows to the east, y to the south), its exits and what blocks them, its items, and what you carry.',
    annotations: { readOnlyHint: true },
    execute: () => game.look(),
  },
  {
    name: 'move',
    title: 'Move',
    description: 'Walks through an exit that is not blocked, and describes the next room.',
    inputSchema: takes({ direction }),
    sideEffect: 'write',
    execute: (input) => play(() => game.move(input.direction)),
  },
  {
    name: 'pickUp',
    title: 'Pick up an item',
    description: 'Picks up an item that lies in this room. You can carry one item at a time.',
    inputSchema: takes({ item }),
    sideEffect: 'write',
    execute: (input) => play(() => game.pickUp(input.item)),
  },
  {
    name: 'drop',
    title: 'Drop an item',
    description: 'Puts down the item that you carry, which frees your hands for another.',
    inputSchema: takes({ item }),
    sideEffect: 'write',
    execute: (input) => play(() => game.drop(input.item)),
  },
  {
    name: 'use',
    title: 'Use an item',
    description: 'Uses the item that you carry on what blocks an exit, which then stays open.',
    inputSchema: takes({ item, direction }),
    sideEffect: 'write',
    execute: (input) => play(() => game.use(input.item, input.direction)),
  },
];

draw(game);
offer([START]);
