import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { password } from "./office.mjs";

export const chromiumPath = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find((path) => existsSync(path));

export async function launchChromium() {
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath: chromiumPath });
}

/** Runs in the page: clicks, and resolves to the time until no request is open and nothing is loading. */
async function clickAndSettle(target) {
  const start = performance.now();
  if (typeof target === "string") history.pushState(null, "", target);
  else target.click();
  let [calmAt, frames] = [0, 0];
  while (frames < 3) {
    await new Promise(requestAnimationFrame);
    const calm = window.openRequests === 0 && !document.querySelector(".loading");
    frames = calm ? frames + 1 : 0;
    if (frames === 1) calmAt = performance.now();
  }
  const failure = document.querySelector("[role=alert]");
  if (failure) throw new Error(`${location.pathname} shows: ${failure.textContent}`);
  return calmAt - start;
}

function countRequests() {
  const { fetch } = window;
  window.openRequests = 0;
  window.fetch = (...request) => (window.openRequests++, fetch(...request).finally(() => window.openRequests--));
}

/** The console in a new tab, signed in. `visit` takes a path, or something to click. */
export async function openConsole(browser, office, record) {
  const page = await browser.newPage({ baseURL: office.url, reducedMotion: "reduce" });
  await page.addInitScript(countRequests);
  await page.goto("/");
  await page.locator("input[type=password]").fill(password);
  await page.keyboard.press("Enter");
  await page.locator(".shell").waitFor();

  async function visit(name, target) {
    const before = await office.stage.bot.usage();
    const ms = await (typeof target === "string"
      ? page.evaluate(clickAndSettle, target)
      : target.evaluate(clickAndSettle));
    record(name, { ms, cpuMs: (await office.stage.bot.usage()).cpuMs - before.cpuMs });
  }
  /** The page, and then each of its tabs. */
  async function visitWithTabs(name, path) {
    await visit(name, path);
    for (const tab of (await page.getByRole("tab").all()).slice(1))
      await visit(`${name}, ${await tab.innerText()}`, tab);
  }
  return { page, visit, visitWithTabs };
}

/** Every page that the navigation offers, and those of a session and of its run. */
export async function tourConsole({ page, visitWithTabs }, office, session) {
  const links = await page.locator(".page-links a").evaluateAll((all) => all.map((link) => link.pathname));
  for (const path of links) await visitWithTabs(path, path);
  const { messages } = await office.call("GET", `/api/session/${session}/snapshot`);
  await visitWithTabs("/runs/ID", `/runs/${messages[0].id}`);
  await visitWithTabs("/sessions/ID", `/sessions/${session}`);
}
