// What a visitor types and presses. Each story takes the visitor and the office, and runs wherever it applies.
const remote = true;

/** Commands that need no scene. Together they leave things as they were, so they can be repeated. */
export async function plainCommands(visitor, office) {
  const { kind } = visitor.seat;
  const name = `n${office.next()}`;
  const type = (line, shows, options) =>
    visitor.type(line, shows, { where: "channel", name: line.replace(name, "NAME"), ...options });
  await visitor.seat.open();

  await type("/help", /project bind/);
  await type("/claim ABC", /admin/);
  await type("/project show", /Repository/);
  await type("/project list", /shop/);
  await type("/project set review.auto off", /review.auto/);
  await type("/project sync", /Synced/, { remote });
  await type("/thread list", /thread/i);
  if (kind !== "session") {
    await type(`/thread new ${name}`, new RegExp(name));
    await type(`/thread use ${name}`, new RegExp(name));
    await type("/thread close", new RegExp(name));
  }
  await type("/stop", /Nothing is running/);
  await type("/runs", /runs/i);
  await type("/runs never-said", /runs/i);
  await type("/approvals", /waiting/i);
  await type("/backend", /main/);
  await type("/mcp", /MCP/);
  await type("/usage", /Usage/);
  await type("/usage --all", /Usage/);
  await type("/audit", /Audit/);
  await type("/audit --action never", /No record/);
  await type("/audit --run a0a0a0a0a0a0", /No record/);
  await type("/member add slack:U0GUEST developer", /developer/);
  await type("/member list", /Members/);
  await type("/member remove slack:U0GUEST", /is removed/);
  await type(`/automation add ${name} Say hello.`, /run/);
  await type("/automation list", /greet|commit-digest/);
  await type(`/schedule add ${name} 0 3 29 2 *`, /Next/i);
  await type("/schedule list", /February/);
  for (const verb of ["pause", "resume", "remove"]) await type(`/schedule ${verb} ${name}`, new RegExp(name));
  for (const verb of ["pause", "resume", "remove"]) await type(`/automation ${verb} ${name}`, new RegExp(name));
  await type(`/skill install ${office.skill}`, /tidy/, { name: "/skill install" });
  await type("/skill list", /Tidies/);
  await type("/skill remove tidy", /tidy/);
  for (const verb of ["list", "reload"]) await type(`/plugin ${verb}`, /registry/);
  for (const verb of ["disable", "enable"]) await type(`/plugin ${verb} bench`, /bench/);
  if (kind !== "chat") return;

  await type("/project bind shop", /is bound/, { where: "spare", remote });
  await type("/project unbind", /is unbound/, { where: "spare" });
  const where = "direct";
  await type("/project use shop", /now go to/, { where });
  await type("/console", /code=/, { where });
  await type("/browser pair", /extension/, { where });
  await type("/browser list", /browser/, { where });
  // With no browser and no MCP server, these two are refused.
  await type("/browser unpair a0a0a0a0a0a0", /browser/, { where });
  await type("/mcp login none", /none/, { where });
}

export async function auditTrail(visitor) {
  if (visitor.seat.kind === "gitlab") return;
  await visitor.seat.open();
  await visitor.ask("/audit --days 1", /Older/);
  await visitor.press("Older", /Audit/);
  await visitor.press("Export CSV", /records/, { name: "Export CSV, a day" });
  await visitor.press("Export JSON Lines", /records/, { name: "Export JSON Lines, a day" });
}

/** A change, from the turn that makes it to its merge. */
export async function change(visitor, office) {
  const write = () => (office.willWrite(), visitor.ask("Write a note.", /^Undo$/));
  await visitor.seat.open();
  await write();
  await visitor.press("View diff", /\+version/);
  await visitor.type("/diff", /\+version/);
  await visitor.press("Undo", /are undone/);
  await write();
  await visitor.type("/undo", /are undone/);
  if (visitor.seat.kind === "gitlab") return;
  await write();
  if (visitor.seat.kind !== "terminal") await visitor.press("Open MR", /Opened/, { remote });
  await visitor.press("Merge", /^Approve$/, { remote });
  await visitor.press("Approve", /was merged/, { name: "Approve a merge", remote });
}

export async function approvals(visitor, office) {
  await visitor.seat.open();
  for (const label of ["Approve", "Reject", "Allow in this thread"]) {
    office.willCall("bash", { command: `touch file-${office.next()}` });
    await visitor.ask("Run it.", /^Reject$/, visitor.seat.kind === "session" ? "waits" : undefined);
    const start = performance.now();
    await visitor.press(label, /Command (approved|rejected)/);
    await visitor.sees(/tokens in/, start, label);
  }
  await visitor.type("/plan Tidy up.", /^Approve$/, { name: "/plan", remote });
  await visitor.press("Reject", /Rejected/i, { name: "Reject a plan" });
}

/** A terminal reads no line while a turn runs, and a session takes no second message. */
export async function interruptions(visitor, office) {
  const { kind } = visitor.seat;
  await visitor.seat.open();
  office.model.reply({ error: { status: 400, message: "No." } });
  await visitor.ask("Fail.", /^Rerun$/);
  await visitor.press("Rerun", /Done\./, { remote });
  if (kind !== "chat") return;

  office.model.reply({ text: "Thinking.", breakOff: "stall" });
  await visitor.ask("Think hard.", /Thinking/);
  await visitor.ask("And this.", /^Send now$/);
  await visitor.press("Send now", /next step/);
  await visitor.press("Stop", /stopped this turn/);
  await visitor.type("/stop", /stopped this turn/, { name: "/stop a turn" });
}

export async function question(visitor) {
  if (visitor.seat.kind !== "session") return;
  await visitor.seat.open("curious");
  await visitor.ask("Ask me.", /^Teal$/, "waits");
  await visitor.press("Teal", /answered/i, { name: "an answer" });
}

export async function automation(visitor) {
  if (visitor.seat.kind === "terminal") return;
  await visitor.seat.open();
  await visitor.type("/run greet", /^Rerun$/, { remote });
  if (visitor.seat.kind !== "gitlab") await visitor.press("PDF", /report/i);
  await visitor.press("Rerun", /^Rerun$/, { name: "Rerun an automation", remote });
}

/** Someone's merge request is reviewed and fixed, comes into conflict, and is resolved. */
export async function mergeRequest(visitor, office) {
  const { seat } = visitor;
  if (seat.kind === "terminal") return;
  const path = `src/${office.next()}.txt`;
  const mr = await office.shop.openMr({ author: office.admins.gitlab, files: { [path]: "ours\n" } });
  const type = (command, shows) => visitor.type(`${command} !${mr.iid}`, shows, { name: command, remote });
  await seat.open(seat.kind === "gitlab" ? mr : undefined);

  const findings = [{ path, line: 1, severity: "major", title: "Wrong word", body: "It should be theirs." }];
  const review = {
    calls: [{ name: "submit_review", input: { summary: "One.", verdict: "request_changes", findings } }],
  };
  office.model.reply(review, review);
  await type("/review", /^Fix$/);
  office.willWrite(path);
  await visitor.press("Fix", /Pushed/, { remote });

  await office.shop.commit({ [path]: "theirs\n" });
  await type("/merge", /^Resolve conflicts$/);
  office.willWrite(path);
  await visitor.press("Resolve conflicts", /^Accept$/, { remote });
  await visitor.press("Abort", /Aborted/);
  office.willWrite(path);
  await type("/resolve", /^Accept$/);
  await visitor.press("Accept", /needs its own approval/, { remote });
}

/** A Slack user proves a GitLab account, and an admin parts the two again. */
export async function link(chat, gitlab, { admins }) {
  await Promise.all([chat.seat.open(), gitlab.seat.open()]);
  await chat.type("/link ada", /^It is mine$/);
  const [, code] = /\/link ([\w-]+)/.exec(await chat.press("It is mine", /@deckhand/, { remote }));
  await gitlab.type(`/link ${code}`, /link confirm/, { name: "/link CODE" });
  await gitlab.press("It is mine", /one person/);
  await chat.type(`/unlink ${admins.slack.ref}`, /is unlinked/, { name: "/unlink" });
}

export const stories = [auditTrail, change, approvals, interruptions, question, automation];
