import { once } from "node:events";
import { createServer } from "node:http";
import { connect, createServer as createTcpServer } from "node:net";
import { text } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { onTestFinished } from "vitest";

export const password = "correct-horse-9";

const claimForm = buildSync({
  entryPoints: [`${import.meta.dirname}/claim-form.jsx`],
  bundle: true,
  jsx: "automatic",
  minify: true,
  write: false,
}).outputFiles[0].text;

const pages = (site) => ({
  "/login": `<form method="post" action="/login">
    <label>User <input name="user"></label>
    <label>Word <input id="word" name="word" type="password" style="background: red"></label>
    <label>短信验证码 <input name="sms" style="background: red"></label>
    <button>Sign in</button></form>
    <p style="background: red">Saved card 4111 1111 1111 1111</p>`,
  "/claim": `<div id="root"></div><script src="/claim.js"></script>`,
  "/widgets": `<user-card></user-card>
    <script>customElements.define("user-card", class extends HTMLElement { connectedCallback() {
      this.attachShadow({ mode: "open" }).innerHTML = "<label>昵称 <input></label>"; } });</script>
    <iframe srcdoc="<label>Inline <input></label>"></iframe>
    <a id="delete" href="/widgets">Tidy</a> <a href="/widgets?do=approve">Fine</a>
    <script>document.getElementById("delete").addEventListener("click", (event) => {
      event.preventDefault(); fetch("/claims", { method: "POST", body: "deleted" }); });</script>
    <select aria-label="Sort" form="sorting" onchange="this.form.submit()"><option>Old<option>New</select>
    <form id="sorting" method="post" action="/claims"></form>
    <a href="/away?to=${site.elsewhere}">Away</a>
    <div style="height: 2000px"></div>
    <iframe title="Partner" src="${site.partner}/note" style="margin: 40px; border: 9px solid"></iframe>`,
  "/eager": `<form method="post" action="/claims"><label>Title <input name="title" onchange="this.form.submit()"></label>
    <button>Save</button></form>
    <select aria-label="State" onchange="fetch('/claims', { method: 'POST', body: this.value })"><option>Open<option>Paid</select>
    <input aria-label="Memo" oninput="fetch('/claims', { method: 'POST', body: this.value })">
    <input type="checkbox" aria-label="Done" onchange="navigator.sendBeacon('/claims', 'done')">
    <form action="/claims"><select aria-label="Move" name="to" onchange="this.form.submit()"><option>Here<option>Bin</select></form>
    <div id="around" style="display: inline-block"><iframe src="${site.partner}/note"></iframe></div>`,
  "/wallet": `<style>.secret { background: red }</style>
    <select class="secret" aria-label="Pay with"><option>The company's Visa card, 4111 1111 1111 1111
      <option>My own Mastercard, 5555 5555 5555 4444</select>
    <button class="secret">Remove 4111 1111 1111 1111</button>
    <div class="secret" style="display: flex">
      <span>4111</span>
      <span>1111</span>
      <span>1111</span>
      <span>1111</span>
    </div>
    <div class="secret"><template shadowrootmode="open">4111 1111 1111 1111</template></div>
    <p class="secret">Your verification code is <b>739104</b>. Nobody from our staff will ever ask you for it.</p>
    <div><p>${["6011", "0009", "9013", "9424"].map((group) => `<input class="secret" maxlength="4" value="${group}">`).join("")}</p></div>
    <p><input id="word" type="password" value="${password}"></p>`,
  "/note": `<form method="post" action="/claims"><label>Note <input name="note"></label>
    <label><input type="checkbox" name="copy"> Copy me</label><button>Send</button></form>`,
});

/** An internal system behind a login. `partner` is the same server as another site, and so in another process. */
export async function startSite() {
  const site = { claims: [], cities: ["北京", "上海"], elsewhere: "" };
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    const body = await text(request);
    const send = (content, type = "text/html") =>
      response.writeHead(200, { "content-type": `${type}; charset=utf-8` }).end(content);
    const goTo = (location, headers) => response.writeHead(303, { location, ...headers }).end();

    if (request.method === "POST" && pathname === "/login")
      return new URLSearchParams(body).get("word") === password
        ? goTo("/claim", { "set-cookie": "in=1" })
        : goTo("/login");
    if (pathname === "/claim" && request.headers.cookie !== "in=1") return goTo("/login");
    if (pathname === "/away") return goTo(searchParams.get("to"));
    if (pathname === "/claim.js") return send(claimForm, "text/javascript");
    if (pathname === "/cities") return send(JSON.stringify(await site.cities), "application/json");
    if (pathname === "/claims") {
      site.claims.push(body);
      await site.held;
      return send(`Receipt No. ${site.claims.length}`);
    }
    return send(`<!doctype html><title>Internal</title>${pages(site)[pathname] ?? ""}`);
  });
  const port = await listen(server);
  onTestFinished(() => server.closeAllConnections());
  return Object.assign(site, { url: `http://127.0.0.1:${port}`, partner: `http://localhost:${port}` });
}

/** Stands between the extension and Deckhand as a tunnel does, and can drop what runs through it. */
export async function startTunnel(bot) {
  const open = new Set();
  const port = await listen(
    createTcpServer((near) => {
      const far = connect(Number(new URL(bot.url).port), "127.0.0.1");
      for (const [from, to] of [
        [near, far],
        [far, near],
      ]) {
        open.add(from);
        from
          .on("error", () => {})
          .on("close", () => to.destroy())
          .pipe(to);
      }
    }),
  );
  return { url: `http://127.0.0.1:${port}`, cut: () => open.forEach((socket) => socket.destroy()) };
}

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return server.address().port;
}
