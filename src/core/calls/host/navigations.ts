/** `abandoned`: it ended without a new document. `interrupted`: so, before any response came. */
export type NavigationEvent = 'started' | 'committed' | 'abandoned' | 'interrupted';

/** Where a frame's navigations stand. */
export interface FrameNavigation {
  isUnderWay: boolean;
  /** How many have set out. One that was interrupted counts twice, as one that was replaced does. */
  starts: number;
  abandons: number;
}

export const AT_REST: FrameNavigation = { isUnderWay: false, starts: 0, abandons: 0 };

/** The extension and the CLI each turn their browser's events into these, and this is their one reader. */
export function afterEvent(
  { starts, abandons }: FrameNavigation,
  event: NavigationEvent,
): FrameNavigation {
  return {
    isUnderWay: event === 'started',
    starts: starts + Number(event === 'started' || event === 'interrupted'),
    abandons: abandons + Number(event === 'abandoned'),
  };
}
