const [library, work, url] = process.argv.slice(2);
const session = await (await import(library)).open(url);

/** Each gives the number by which its time is divided. */
const WORKS = {
  load: () => session.goto(url).then(() => 1),
  read: async () => (await session.check({ inputs: 200 })).tools[0].calls,
};

const samples = [];
for (let index = 0; index < 4; index++) {
  const start = performance.now();
  const parts = await WORKS[work]();
  samples.push((performance.now() - start) / parts);
}
await session.close();
console.log(JSON.stringify(samples.slice(1)));
