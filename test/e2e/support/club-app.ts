import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { startSite } from './site.ts';

export const CSRF = 'k3Jx9PqL2mZ8vB7nR4tY';
export const BEARER = 'tok_5f8a7c1e9d2b4a6c8e0f';

const BOOKING = `<form method="post" action="/courts/7/bookings">
  <input type="hidden" name="csrf_token" value="${CSRF}">
  <label>Players <input type="number" name="players" min="2" max="4" required></label>
  <label>Surface <select name="surface"><option value="c">Clay</option><option value="g">Grass</option></select></label>
  <label>Contact <input type="email" name="contact" required></label>
  <label><input type="checkbox" name="lights" value="yes"> Floodlights</label>
  <label>Note </label><textarea name="note" aria-label="Note'; alert(1); //&lt;/script&gt;"></textarea>
  <button>Book court</button>
</form>
<form method="post" action="/courts/8/bookings"><input type="number" name="players" aria-label="Players"><button>Book court</button></form>
<form method="post" action="/enter"><input name="user"><input name="password" type="password"><button>Sign in</button></form>
<form method="post" action="/logout"><button>Leave</button></form>
<a href="/forum">Forum</a>`;

const FORUM = `<meta name="csrf-token" content="${CSRF}">
<form id="post"><label>Headline <input id="headline" required></label><label>Tag <input id="tag" required></label><button>Publish</button></form>
<label>Rating <input id="stars" type="number" min="1" max="5"></label><button id="rate">Rate</button>
<output></output><script src="/forum.js"></script>`;

/** It keeps `fetch` from the start, as some clients do. */
const FORUM_JS = `const { fetch: kept } = window;
localStorage.auth = JSON.stringify({ session: { token: '${BEARER}' } });
const done = () => (document.querySelector('output').textContent = 'Done');
const json = (url, body) => kept(url, {
  method: 'POST',
  headers: { 'content-type': 'application/json', authorization: 'Bearer ' + JSON.parse(localStorage.auth).session.token },
  body: JSON.stringify(body),
}).then((response) => response.json());
post.onsubmit = async (event) => {
  event.preventDefault();
  navigator.sendBeacon('/collect', 'clicked');
  const { data } = await json('/graphql', {
    query: 'mutation AddPost($input: PostInput!) { addPost(input: $input) { id } }',
    variables: { input: { headline: headline.value, visibility: 'PUBLIC', authorEmail: 'ann@club.example' } },
  });
  await json('/api/posts/' + data.addPost?.id + '/tags', { name: tag.value });
  done();
};
rate.onclick = () => {
  const request = new XMLHttpRequest();
  request.open('POST', '/api/ratings');
  request.setRequestHeader('content-type', 'application/x-www-form-urlencoded');
  request.setRequestHeader('x-csrf-token', document.querySelector('meta').content);
  request.onload = done;
  request.send('stars=' + stars.value);
};`;

/** A club's site with no tools, under a policy that forbids `eval`. It refuses a write that lacks its token. */
export async function startClub() {
  const site = await startSite();
  onTestFinished(() => site.close());
  const state = { writes: [], modules: [] };
  const serve = (path, type, content) =>
    site.route(path, (_, response) =>
      response
        .writeHead(200, {
          'content-type': `${type}; charset=utf-8`,
          'content-security-policy': "default-src 'self'",
        })
        .end(content()),
    );
  const page = (html) => () =>
    `<!doctype html><title>Club</title>${html}${state.modules.map((_, index) => `<script type="module" src="/tool-${index}.js"></script>`).join('')}`;
  serve('/', 'text/html', page(BOOKING));
  serve('/forum', 'text/html', page(FORUM));
  serve('/booked', 'text/html', page('<h1>Booked</h1>'));
  serve('/forum.js', 'text/javascript', () => FORUM_JS);
  for (const index of [0, 1, 2])
    serve(`/tool-${index}.js`, 'text/javascript', () => state.modules[index]);
  site.route('/collect', (_, response) => response.end());
  const accept = (path, answer) =>
    site.route(path, async (request, response) => {
      const body = await text(request);
      const { authorization, 'x-csrf-token': header } = request.headers;
      if (authorization !== `Bearer ${BEARER}` && header !== CSRF && !body.includes(CSRF))
        return response.writeHead(403).end();
      state.writes.push(`${path} ${body.replace(`csrf_token=${CSRF}&`, '')}`);
      if (!answer) return response.writeHead(303, { location: '/booked' }).end();
      response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer()));
    });
  let posts = 40;
  accept('/graphql', () => ({ data: { addPost: { id: ++posts } } }));
  for (const path of ['/courts/7/bookings', '/courts/9/bookings']) accept(path);
  for (const path of ['/api/ratings', '/api/posts/41/tags', '/api/posts/42/tags'])
    accept(path, () => ({}));
  return { origin: site.origin, state };
}
