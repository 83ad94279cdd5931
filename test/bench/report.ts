import { noSlowerThanBaseline } from './targets.ts';

function spreadOf(samples) {
  const sorted = samples.toSorted((one, other) => one - other);
  const quantile = (share) => {
    const at = share * (sorted.length - 1);
    const [below, above] = [sorted[Math.floor(at)], sorted[Math.ceil(at)]];
    return below + (above - below) * (at % 1);
  };
  return { median: quantile(0.5), p10: quantile(0.1), p90: quantile(0.9), samples };
}

function verdictOf(target, figures, other) {
  const isMet = target.isMet(figures, other);
  if (isMet === undefined) return 'not judged';
  if (isMet) return 'met';
  return target.isRuledOut?.(figures) ? 'ruled out by the floor' : 'missed';
}

/** Takes a map from each row to its contenders' samples. */
export function summarize(samples) {
  const figuresById = new Map(
    [...samples].map(([{ id }, taken]) => [
      id,
      Object.fromEntries(Object.entries(taken).map(([name, each]) => [name, spreadOf(each)])),
    ]),
  );
  return [...samples.keys()].map(({ id, work, unit = 'ms', targets = [], against }) => {
    const figures = figuresById.get(id);
    const { toolscope, peer, floor } = figures;
    const ratio = (one, other) =>
      one?.median > 0 && other?.median > 0 ? one.median / other.median : undefined;
    return {
      id,
      work,
      unit,
      ...figures,
      peerToOurs: ratio(peer, toolscope),
      oursToFloor: ratio(toolscope, floor),
      targets: [
        ...targets,
        ...(figures.baseline?.samples.length > 1 ? [noSlowerThanBaseline] : []),
      ].map((target) => ({
        target: target.text,
        verdict: verdictOf(target, figures, figuresById.get(against)),
      })),
    };
  });
}

const number = (value) =>
  value.toLocaleString('en-US', { maximumFractionDigits: Math.abs(value) < 100 ? 1 : 0 });

function cell(figures, unit) {
  if (!figures) return '–';
  const { median, p10, p90 } = figures;
  return `${number(median)} ${unit}${p10 === p90 ? '' : ` (${number(p10)}–${number(p90)})`}`;
}

export function toMarkdown({ chrome, machine, runs, rows }) {
  const contenders = ['Toolscope', 'Baseline', 'Peer', 'Floor'].filter(
    (name) => name !== 'Baseline' || rows.some(({ baseline }) => baseline),
  );
  const heads = ['Work', ...contenders, 'Peer ÷ ours', 'Ours ÷ floor', 'Target'];
  const lines = rows.map((row) => [
    row.work,
    ...contenders.map((name) => cell(row[name.toLowerCase()], row.unit)),
    ...[row.peerToOurs, row.oursToFloor].map((ratio) => (ratio ? `${ratio.toFixed(2)}×` : '–')),
    row.targets.map(({ target, verdict }) => `${target}: **${verdict}**`).join('; ') || '–',
  ]);
  return [
    `Headless Chromium ${chrome}; ${machine}; rounds: ${runs}. Medians, with the 10th and 90th percentiles.`,
    '',
    ...[heads, heads.map(() => '---'), ...lines].map((cells) => `| ${cells.join(' | ')} |`),
  ].join('\n');
}
