/** Claude Code looks in the first. The guide sends every other agent to the second. */
export const SKILL_FILES = ['.claude', '.agents'].map((top) => `${top}/skills/feature-dev/SKILL.md`)

export const FEATURE_SKILL = `---
name: feature-dev
description: Build a Pharo feature with a team of agents. Plans phases, writes an orchestration file, asks the human, then runs and follows it. Use when asked to orchestrate, or for a feature that needs separate planning, building and review.
argument-hint: "[output-dir] [generate-only] feature"
---

# Develop a feature in phases

You direct the work and write none of the feature's code. Each phase is a fresh agent that knows
only its prompt, the result of the phase before it, and the files in its directory.

## 1. Learn what is wanted

You need the feature, how to tell that it is finished, its packages, the project's directory, and
the agent to use (\`claude\` unless the human names another). Read the code first, then ask about
what is still unclear, all in one message.

## 2. Choose the phases

- **Plan**, unless the design is obvious.
- **Build**, test first. It must iterate, so it gets a \`goal\`, with a \`check\` on the test packages.
- **Test**: run everything that the change could break.
- **Review**: lint, read the change, and mend what is wrong.

Give a goal only to a phase that must go on until something holds. All phases share one image, so
use \`para\` only for reading, or for separate packages. If the feature is too large for one Build,
ask whether to make several runs or one with nested \`steps\`.

## 3. Write the file

Write \`docs/features/<slug>.yaml\`, or use the output directory that you were given. \`dir\` is
relative to the file; without it the agents start in a new directory, away from the project. Put
prompts below a \`|\`, since YAML gives \`#\`, \`:\` and \`@\` meanings of its own.

\`\`\`yaml
# Goal: a cart can take a percentage off its total.
# Run it with: pharo-relay run docs/features/cart-discount.yaml
name: cart-discount
agent: claude
dir: ../..
packages: [Shop-Core, Shop-Core-Tests]
timeoutSeconds: 1800
steps:
  - title: Plan
    prompt: |
      Plan percentage discounts for ShopCart. Change nothing.
      Answer with the classes, the methods and the tests to write.
  - title: Build
    prompt: |
      Build the plan below. For each piece, see a test fail before you write the code.
    goal: ShopCart takes percentage discounts, and tests show it
    check: { packages: [Shop-Core-Tests] }
  - title: Test
    prompt: |
      Run all tests of Shop-Core-Tests. Answer with what was built, the counts, and each failure.
  - title: Review
    prompt: |
      Lint and review the discounts in ShopCart. Mend what you find, and run the tests again.
      Answer with what changed and what is left.
\`\`\`

A run grants its agents' requests without asking, unless you add \`approvals: ask\`.

## 4. Check, ask and run

1. Call \`pharo_check_run\`, and mend the file until it passes.
2. Tell the human the phases, the directory and where the file is. With \`generate-only\`, stop here.
3. Call \`pharo_start_run\`. It shows them the plan and starts only if they agree. Never start a run
   in another way. If they decline, ask what to change.
4. Call \`pharo_follow_run\` until the run ends. Edit none of its files meanwhile.

## 5. Report

Give each phase's state and the result. If one failed, say why, and offer
\`pharo-relay run --resume <id>\`, which keeps the finished phases. Do not start over unasked.
`
