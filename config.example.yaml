# yaml-language-server: $schema=./config.schema.json
# Copy this file to config.yaml. Every key is optional, and the values that are not commented out are the defaults.
# ${NAME} reads the environment, or a .env file beside this one. docs/configuration.md describes every key.

dataDir: ./data # relative paths start at this file
locale: en # en | zh-CN
# timezone: Asia/Shanghai # default: the machine's

server:
  host: 127.0.0.1
  port: 4096
  # password: ${DECKHAND_PASSWORD} # for the console and the API; default: one that the first start makes
  # publicUrl: https://bot.example.com # where GitLab can reach this server

# database:
#   url: ${DATABASE_URL} # postgres://...; default: SQLite in dataDir

# With no admin, the start prints a code for /claim.
# admins: ["slack:U01", "feishu:ou_1", "gitlab:alice"]

# slack:
#   botToken: ${SLACK_BOT_TOKEN}
#   appToken: ${SLACK_APP_TOKEN} # Socket Mode; for events over HTTP, set signingSecret instead

# feishu:
#   appId: ${FEISHU_APP_ID}
#   appSecret: ${FEISHU_APP_SECRET}
#   domain: feishu # feishu | lark | a URL
#   mode: websocket # websocket | webhook, which also needs encryptKey

# gitlab:
#   url: https://gitlab.example.com
#   token: ${GITLAB_TOKEN}
#   webhookSecret: ${GITLAB_WEBHOOK_SECRET}

# With no backends here, each of ANTHROPIC_API_KEY, OPENAI_API_KEY and GEMINI_API_KEY that is set makes one.
# backends:
#   main:
#     type: anthropic # anthropic | openai | gemini
#     apiKey: ${ANTHROPIC_API_KEY}
#   local:
#     type: openai
#     model: qwen3-coder
#     baseUrl: http://127.0.0.1:11434/v1
# defaultBackend: main

sandbox: auto # auto | required | off

limits:
  concurrentTurns: 256
  queuedRuns: 5000 # for each automation, and for each project's tasks
  turnMinutes: 60

retention: # days, or forever; see docs/operations.md
  inboxDays: 30
  eventDays: 90
  fileDays: 30
  messageDays: 30
  reviewDays: 30
  conversationDays: 365
  agentHomeDays: 7
  auditDays: forever

delivery:
  streaming: true
  intervalMs: 1000
  pacing: true # keep to the platforms' documented rates

review:
  auto: true
  maxFindings: 10

merge:
  approvals: 1
  selfApproval: false
#   allowFailedPipeline: true # default: a failed pipeline stops the merge
#   approvers: ["slack:U01", "gitlab:maya"] # default: any maintainer
#   squash: true # this and the next default to GitLab's choice
#   deleteSourceBranch: true
#   branches: { "release/*": { approvals: 2 } }

# Daily limits on what models may cost; default: none. See docs/governance.md.
# budgets: { projectDailyUsd: 50, userDailyUsd: 10 }

# See docs/plugins.md.
# plugins:
#   - ./plugins/ping.js
#   - { use: ./plugins/deploy.js, projects: [shop], config: { url: "https://ci.example.com/deploy" } }

# /project bind makes the same thing from chat.
# projects:
#   - name: shop
#     repo: group/shop # a GitLab path, a git URL, or a local path that starts with /, ./, ../ or ~
#     chats: ["slack:C01"]
#     members: { "slack:U02": developer }
#     setup: npm ci
#     merge: { approvals: 2 }

# See docs/automations.md and docs/triggers.md.
# automations:
#   - name: standup
#     project: shop
#     prompt: Summarise yesterday's commits.
#     triggers: [{ cron: "0 9 * * 1-5" }]
