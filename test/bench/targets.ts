/* A target judges a row's summaries. It gives `undefined` if what it compares with was not run. */

const FRAME_MS = 1000 / 60;

export const fasterThanPeer = (times) => ({
  text: times === 1 ? 'no slower' : `${times}× faster`,
  isMet: ({ toolscope, peer }) => peer && toolscope.median * times <= peer.median,
  isRuledOut: ({ floor, peer }) => floor && peer && floor.median * times > peer.median,
});

export const halfOfPeer = { text: "half the peer's", isMet: fasterThanPeer(2).isMet };

export const nearFloor = (times) => ({
  text: `within ${times}× the floor`,
  isMet: ({ toolscope, floor }) => toolscope.median <= floor.median * times,
});

export const nearBaseline = (times) => ({
  text: `within ${times}× the baseline`,
  isMet: ({ toolscope, baseline }) => baseline && toolscope.median <= baseline.median * times,
});

export const nearOtherRow = (times, text) => ({
  text: `within ${times}× ${text}`,
  isMet: ({ toolscope }, other) => toolscope.median <= other.toolscope.median * times,
});

export const withinFrame = {
  text: '9 in 10 within a frame',
  isMet: ({ toolscope }) => toolscope.p90 <= FRAME_MS,
};

export const under = (limit, unit) => ({
  text: `under ${limit} ${unit}`,
  isMet: ({ toolscope }) => toolscope.median < limit,
});

export const noSlowerThanBaseline = {
  text: "within the baseline's spread",
  isMet: ({ toolscope, baseline }) => toolscope.median <= baseline.p90,
};
