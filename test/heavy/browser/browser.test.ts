import { expect, onTestFinished, test, vi } from "vitest";
import { until } from "../../../src/testing/index.ts";
import { Owner } from "../../browser/support.ts";
import { signIn } from "../../support/api.ts";
import { team } from "../../support/team.ts";
import { openBrowser } from "./chromium.mjs";
import { password, startSite, startTunnel } from "./site.ts";

vi.setConfig({ testTimeout: 240_000 });

/** A developer whose browser is paired, and shares one tab of the site, which they have approved in a running turn. */
async function atWork(path) {
  const [cast, site, browser] = await Promise.all([team("slack"), startSite(), openBrowser()]);
  onTestFinished(browser.close);
  site.elsewhere = cast.bot.url;
  const owner = new Owner(cast, cast.dev);
  const tunnel = await startTunnel(cast.bot);
  await browser.pair(tunnel.url, (await owner.pairingCode()).toLowerCase());
  await browser.popup.getByText("as Dev.").waitFor();
  const page = await browser.share(site.url + path);

  const agent = await owner.startsTurn();
  /** Makes a call, and answers the card that it leads to. */
  const asking = async (tool, input, text, button) => {
    const [result, card] = await Promise.all([agent.use(tool, input), owner.answers(text, button)]);
    return { result, card };
  };
  const { result: outline } = await asking("read", {}, site.url);
  return { ...cast, site, browser, owner, tunnel, page, agent, asking, outline };
}

const refOf = (outline, description) => new RegExp(`\\[(\\w+) ${description}`).exec(outline)[1];

/** How many pixels of a JPEG are red, as the site's secrets are. */
function redPixels({ popup }, jpeg) {
  return popup.evaluate(async (base64) => {
    const image = await createImageBitmap(await (await fetch(`data:image/jpeg;base64,${base64}`)).blob());
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const { data } = canvas.getImageData(0, 0, image.width, image.height);
    return data.filter((red, at) => at % 4 === 0 && red > 220 && data[at + 1] < 40 && data[at + 2] < 40).length;
  }, jpeg.toString("base64"));
}

test("the user types the secrets, and the agent files a two-page claim that the user approves", async () => {
  const { bot, chat, model, dev, site, browser, owner, page, agent, asking } = await atWork("/claim");
  expect(await agent.use("fill", { label: "User", value: "dev" })).toContain("Done.");

  const typing = agent.use("fill", { css: "#word", value: "a guess" });
  const handover = await owner.asked("never types a password");
  expect(await page.inputValue("#word")).toBe("");
  await page.fill("#word", password);
  await page.fill("[name=sms]", "739104");
  // As "show password" does.
  await page.$eval("#word", (field) => (field.type = "text"));
  await handover.click(dev, "Approve");
  expect(await typing).toContain("Nothing was typed");

  const login = await agent.use("read");
  expect(login).toContain('textbox "Word" secret = [hidden]');
  expect(login).toContain("Saved card [hidden]");
  expect(await agent.use("wait", { css: '[value^="c"]', seconds: 1 })).toContain("may not test a value");
  await agent.use("screenshot");
  const [seen] = model.requests.at(-1).messages.at(-1).images;
  expect(await redPixels(browser, Buffer.from(seen.split(",")[1], "base64"))).toBe(0);
  expect(await redPixels(browser, await page.screenshot({ type: "jpeg" }))).toBeGreaterThan(1000);

  let loadCities;
  site.cities = new Promise((resolve) => (loadCities = resolve));
  const signedIn = await asking("press", { label: "User", key: "Enter" }, "Submit this");
  expect(signedIn.card.text).toContain("Word: filled in, and not read");
  expect(signedIn.result).toContain("# 报销申请");
  expect(signedIn.result).not.toContain("城市");

  const choosing = agent.use("select", { role: "combobox", name: "城市", option: "上海" });
  loadCities(["北京", "上海"]);
  expect(await choosing).toContain("Done.");
  await agent.use("fill", { ref: refOf(signedIn.result, 'textbox "事由'), value: "出差：上海 🚄" });
  await agent.use("fill", { ref: "zz9", role: "textbox", name: "amount", value: "1,200" });
  await agent.use("fill", { label: "No such label", css: "#day", value: "2027-01-31" });
  await agent.use("click", { label: "Urgent" });
  const next = await asking("click", { name: "下一步" }, "Submit this");
  expect(next.card.text).toMatch(/Amount: meant .?1,200.?, but reads .?1200/);
  expect(next.card.text).toMatch(/meant .?出差：上海 🚄.?, reads .?出差：上海 🚄/);

  expect(await agent.use("upload", { label: "Invoice", path: "README.md" })).toContain("Done.");
  const rejected = await asking("click", { name: "提交" }, "Submit this", "Reject");
  expect(rejected.result).toMatch(/Step \d+ \(click clickable "提 交"\) failed: The user did not approve/);

  const submitting = agent.use("click", { name: "提交", receipt: "Receipt No." });
  const stale = await owner.asked("Submit this");
  await page.$eval("#total", (total) => (total.textContent = "Total: 9999"));
  await stale.click(dev, "Approve");
  const again = await owner.asked("The page changed");
  expect(site.claims).toEqual([]);
  await again.click(dev, "Approve");
  expect(await submitting).toContain("Receipt No. 1");
  expect(site.claims.map((claim) => JSON.parse(claim))).toEqual([
    {
      reason: "出差：上海 🚄",
      amount: "1200",
      city: "上海",
      day: "2027-01-31",
      urgent: true,
      file: "# Shop\n",
      trusted: true,
    },
  ]);
  await agent.end();
  await browser.popup.getByText("Deckhand is in control.").waitFor({ state: "hidden" });

  const api = await (await signIn(bot)).as(dev);
  const timeline = JSON.stringify((await api.get(`/api/runs/${agent.runId}/events?limit=200`)).body);
  expect(timeline).toMatch(/"action":"fill"[^}]*"element":"textbox \\"User\\"","value":"dev","screenshot":"\w+"/);
  await until(() => chat.files.length >= 4);
  for (const { content } of chat.files) expect(await redPixels(browser, content)).toBe(0);
  const everything = model.requests.at(-1).text + timeline + chat.messages.map(({ text }) => text) + bot.output;
  expect(everything).not.toMatch(new RegExp(`${password}|739104|4111 1111`));
  expect(timeline).not.toContain("a guess");
});

test("frames and shadow roots work; hidden submits, other sites and the console do not get past the user", async () => {
  const { bot, site, page, agent, asking, outline } = await atWork("/widgets");
  expect(outline).not.toContain("Note");
  await agent.use("fill", { label: "昵称", value: "小王" });
  await agent.use("fill", { label: "Inline", value: "inside" });
  expect(await page.getByLabel("昵称").inputValue()).toBe("小王");
  expect(await page.frameLocator("[srcdoc]").getByLabel("Inline").inputValue()).toBe("inside");

  // The page draws the field again, so its reference is stale.
  await page.$eval("user-card", (card) => card.replaceWith(document.createElement("user-card")));
  await agent.use("fill", { ref: refOf(outline, 'textbox "昵称'), value: "老王" });
  expect(await page.getByLabel("昵称").inputValue()).toBe("老王");
  expect(await agent.use("click", { role: "link" })).toContain("Several elements match");

  expect(await agent.use("click", { name: "Tidy" })).toContain("which was blocked");
  expect((await asking("click", { name: "Fine" }, "Submit this", "Reject")).result).toContain("did not approve");
  expect(await agent.use("select", { name: "Sort", option: "New" })).toContain("which was blocked");
  expect(site.claims).toEqual([]);
  await agent.use("scroll", { direction: "down" });
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(300);

  const partner = await asking("read", { ref: refOf(outline, 'iframe "Partner') }, site.partner);
  await agent.use("fill", { ref: refOf(partner.result, 'textbox "Note'), value: "你好" });
  await agent.use("click", { label: "Copy me" });
  const sent = await asking("click", { role: "button", name: "Send" }, "Submit this");
  expect(sent.result).toContain("Receipt No. 1");
  expect(site.claims).toEqual([`note=${encodeURIComponent("你好")}&copy=on`]);

  const refused = await asking(
    "navigate",
    { url: site.url.replace("127.0.0.1", "other.localhost") },
    "other.localhost",
    "Reject",
  );
  expect(refused.result).toContain("did not allow");
  expect(await agent.use("navigate", { url: bot.url.replace("127.0.0.1", "localhost") })).toContain("off limits");
  expect(page.url()).toBe(`${site.url}/widgets`);
  await agent.use("click", { name: "Away" });
  await page.waitForURL(`${bot.url}/**`);
  for (const tool of ["read", "screenshot"]) expect(await agent.use(tool)).toContain("off limits");
  expect(await agent.use("navigate", { url: `${site.url}/note` })).toContain('textbox "Note"');
});

test("a page that saves by itself sends nothing unapproved, and secrets outside their fields stay unread", async () => {
  const { model, site, browser, page, agent, asking } = await atWork("/eager");
  await agent.use("fill", { label: "Title", value: "Draft" });
  // Moving the keyboard to the button would submit the title.
  await asking("press", { name: "Save", key: "Enter" }, "Submit this", "Reject");
  expect(site.claims).toEqual([]);
  for (const [tool, input] of [
    ["press", { name: "Save", key: "Escape" }],
    ["select", { name: "State", option: "Paid" }],
    ["select", { name: "Move", option: "Bin" }],
    ["click", { name: "Done" }],
    ["fill", { name: "Memo", value: "early" }],
  ])
    expect(await agent.use(tool, input), input.name).toContain("which was blocked");
  expect(await agent.use("click", { css: "#around" })).toContain("would land in a frame");
  expect(site.claims).toEqual([]);
  const { card } = await asking("fill", { name: "Memo", value: "agreed", submits: true }, "Submit this");
  expect(card.text).toMatch(/enter .?agreed/);
  expect(site.claims).toEqual(["agreed"]);

  await agent.use("navigate", { url: `${site.url}/wallet` });
  // As some "show password" buttons do.
  await page.$eval("#word", (field) => (field.outerHTML = `<input class="secret" value="${field.value}">`));
  expect(await agent.use("read")).toContain("Your verification code is [hidden]");
  expect(await agent.use("select", { name: "Pay with", option: "Cash" })).toContain("My own Mastercard, [hidden]");
  expect(await agent.use("wait", { name: "Remove 4", seconds: 1 })).toContain("did not appear");
  await agent.use("screenshot");
  const { text, messages } = model.requests.at(-1);
  expect(text).not.toMatch(new RegExp(`${password}|\\b(739104|1111|5555|9013)\\b`));
  expect(await redPixels(browser, Buffer.from(messages.at(-1).images[0].split(",")[1], "base64"))).toBe(0);
});

test("a run outlives a reconnect and a suspended worker, but not an interrupted submit or the user's click", async () => {
  const { site, browser, owner, tunnel, page, agent, asking, outline } = await atWork("/note");
  const unshared = await browser.context.newPage();
  await unshared.goto(`${site.url}/login`);
  const ids = await browser.popup.evaluate(
    async (url) => (await chrome.tabs.query({ url }))[0].id,
    `${site.url}/login`,
  );
  expect(await agent.use("tabs")).not.toContain("/login");
  expect(await agent.use("read", { tab: ids })).toContain("is not shared");

  const devtools = await browser.context.newCDPSession(browser.popup);
  await devtools.send("ServiceWorker.enable");
  await devtools.send("ServiceWorker.stopAllWorkers");
  await until(async () => (await owner.direct.say(owner.user, "/browser list")).text.includes("not connected"));
  expect(await agent.use("fill", { ref: refOf(outline, "textbox"), label: "Note", value: "once" })).toContain("Done.");

  let respond;
  site.held = new Promise((resolve) => (respond = resolve));
  const submitting = asking("click", { name: "Send" }, "Submit this");
  await until(() => site.claims.length === 1);
  tunnel.cut();
  expect((await submitting).result).toContain("never retried");
  respond();
  expect(await agent.use("navigate", { url: `${site.url}/note` })).toContain('textbox "Note"');
  expect(await agent.use("click", { name: "Send" })).toContain("was interrupted");
  expect(site.claims).toEqual(["note=once"]);

  await page.close();
  expect(await agent.use("read")).toMatch(/Step \d+ \(read\) failed: Tab \d+ is closed/);

  await browser.share(`${site.url}/widgets`);
  const tab = Number(/tab (\d+):/.exec(await agent.use("tabs"))[1]);
  expect(await agent.use("read", { tab })).toContain("昵称");
  expect(await browser.popup.evaluate(() => chrome.action.getBadgeText({}))).toBe("ON");
  const waiting = agent.use("wait", { text: "never", seconds: 60 });
  await browser.popup.bringToFront();
  await browser.popup.getByRole("button", { name: "Take back control" }).click();
  expect(await waiting).toContain("took control of the browser back");
  await agent.end();
  expect(await (await owner.startsTurn()).use("read")).toContain("No tab is shared");
});
