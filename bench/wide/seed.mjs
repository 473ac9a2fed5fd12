import { onDatabase } from "./database.mjs";

const turns = 50_000;
const dayMs = 86_400_000;
const numbers = (count) => `(SELECT n FROM numbers WHERE n < ${count})`;

/** The session of 200 turns, which is as many as one snapshot holds. */
export const longSession = "thread00000";

/**
 * Fills a stopped bot's database with 25 days of work: 100 projects, 500 people, 10,000 threads, 50,000 turns and a
 * million events, and the rows that go with them. Half of it is in the project and the `chats` that are being timed.
 */
export function seed(file, chats) {
  const sentence = "The totals are rounded before the discount is applied, so the receipt is a cent short. ";
  const answer = sentence.repeat(4);
  return onDatabase(
    file,
    "exec",
    `
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; PRAGMA temp_store = MEMORY;
    BEGIN;
    CREATE TEMP TABLE numbers (n integer PRIMARY KEY);
    WITH RECURSIVE up (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < ${turns - 1})
      INSERT INTO numbers SELECT n FROM up;
    CREATE TEMP TABLE shop AS SELECT * FROM projects ORDER BY created_at LIMIT 1;

    INSERT INTO projects (id, name, source, default_branch, options, created_at)
      SELECT 'project' || n, 'service-' || n, json_object('kind', 'git', 'url', '/srv/service-' || n), 'main', '{}',
        created_at + 1 FROM ${numbers(99)}, shop;
    INSERT INTO bindings SELECT 'slack:CSEED' || n, 'project' || (n % 99) FROM ${numbers(297)};
    INSERT INTO people SELECT 'person' || n, 'Person ' || n, 0 FROM ${numbers(500)};
    INSERT INTO identities SELECT 'slack:USEED' || n, 'person' || n FROM ${numbers(500)};
    INSERT INTO direct_chats SELECT 'slack:DSEED' || n, 'person' || n FROM ${numbers(500)};
    INSERT INTO members SELECT iif(n < 50, shop.id, 'project' || (n % 99)), 'person' || (n % 500), 'developer'
      FROM ${numbers(1500)}, shop;

    CREATE TEMP TABLE places AS
      SELECT n, printf('thread%05d', n) AS thread, iif(n % 2, 'project' || (n % 99), shop.id) AS project,
        CASE WHEN n % 10 = 0 THEN printf('web:thread%05d', n) WHEN n % 2 THEN 'slack:CSEED' || (n % 297)
          ELSE '${JSON.stringify(chats)}' ->> (n / 2 % ${chats.length}) END AS chat
      FROM ${numbers(10_000)}, shop;
    CREATE TEMP TABLE work AS
      SELECT numbers.n, printf('run%09d', numbers.n) AS id, thread, project, chat,
        'person' || iif(places.n % 2, (places.n % 99 + 99 * (1 + numbers.n % 14)) % 500, numbers.n % 50) AS person,
        ${Date.now() - 25 * dayMs} + numbers.n * ${(25 * dayMs) / turns} AS at,
        json_object('platform', 'slack', 'chat', 'CSEED0', 'thread', thread) AS address
      FROM numbers JOIN places ON places.n = iif(numbers.n < 200, 0, numbers.n / 5) ORDER BY numbers.n;

    INSERT INTO workspaces (id, project_id, branch, set_up) SELECT thread, project, 'deckhand/' || thread, 0 FROM places;
    INSERT INTO threads (id, project_id, workspace_id, name, backend, chat, lease_generation, planning, active_at)
      SELECT thread, project, thread, json_quote('Why is total ' || n || ' wrong?'), 'main', chat, 5, 0,
        ${Date.now() - 25 * dayMs} + n * ${(25 * dayMs) / 10_000} FROM places;
    INSERT INTO anchors SELECT project, thread, thread, n FROM places;
    INSERT INTO runs (id, project_id, kind, person_id, status, chat, input, output, created_at, started_at, finished_at)
      SELECT id, project, 'mention', person, iif(n % 50, 'completed', 'failed'), chat,
        json_object('message', '${sentence}'), json_quote('${answer}'), at, at, at + 9000 FROM work;
    INSERT INTO turns (id, run_id, thread_id, project_id, person_id, chat, status, input, prompt, card_at, attempts,
        carries_on, plan, files, created_at)
      SELECT id, id, thread, project, person, chat, 'completed', '[{"type":"text","text":"${sentence}"}]',
        json_quote('${sentence}'), address, 1, 0, 0, '[]', at FROM work;
    INSERT INTO checkpoints (thread_id, turn_id, entries) SELECT thread, id, '[]' FROM work;
    INSERT INTO events (project_id, run_id, turn_id, part, at)
      SELECT project, id, id, iif(step.n % 2, '{"type":"text","delta":"${sentence}"}',
        '{"type":"tool","id":"' || step.n || '","name":"read","subject":"src/cart.ts","status":"done"}'), at
      FROM work CROSS JOIN ${numbers(20)} step;
    INSERT INTO audit (project_id, person_id, action, detail, outcome, run_id, at)
      SELECT project, person, iif(step.n, 'tool', 'turn'), '"read src/cart.ts"', iif(step.n, 'done', 'allowed'), id, at
      FROM work CROSS JOIN ${numbers(3)} step;
    INSERT INTO usage (project_id, person_id, run_id, backend, day, input_tokens, cached_tokens, output_tokens,
        cost_usd, at)
      SELECT project, person, id, 'main', date(at / 1000, 'unixepoch'), 9000, 6000, 300, 0.01, at
      FROM work CROSS JOIN ${numbers(2)};
    INSERT INTO timings (project_id, run_id, kind, name, ms, band, failed, cost_usd, at)
      SELECT project, id, '["turn","model","model","tool"]' ->> step.n, iif(step.n = 3, 'read', 'main'),
        100 + work.n % 5000, 60 + work.n % 20, 0, NULL, at
      FROM work CROSS JOIN ${numbers(4)} step WHERE at > ${Date.now() - 8 * dayMs};
    INSERT INTO outbox (id, project_id, address, view, progress, stamp, state, pages, files_sent, created_at, updated_at)
      SELECT id, project, address, json_object('body', '${answer}'), 0, id, 'delivered', '[]', '[]', at, at FROM work;
    INSERT INTO inbox (id, attempts, received_at) SELECT id, 0, at FROM work;
    INSERT INTO approvals (id, project_id, kind, run_id, requester_id, status, needed, subject, card_at, created_at)
      SELECT 'ask' || n, project, 'tool', id, person, 'approved', 1,
        '{"tool":"bash","command":"npm test","reason":"network"}', address, at FROM work WHERE n % 10 = 0;
    INSERT INTO votes SELECT 'ask' || n, person, 1, at FROM work WHERE n % 10 = 0;
    COMMIT;
    PRAGMA journal_mode = WAL`,
  );
}
