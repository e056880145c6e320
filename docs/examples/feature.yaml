# One feature in four phases, which share a directory. Add `dir` to work in your own project.
name: feature
agent: claude
timeoutSeconds: 1800
steps:
  - title: Plan
    prompt: |
      Plan a package Todo with a TodoList that adds, completes and filters items. Change nothing.
      Answer with the classes, the methods and the tests to write.
  - title: Build
    prompt: Build the plan below. For each piece, see a test fail before you write the code.
    goal: TodoList adds, completes and filters items, and the tests in Todo-Tests pass
    retries: 1
  - title: Test
    prompt: Run all tests of Todo-Tests. Answer with what was built, the counts, and each failure.
  - title: Review
    prompt: Lint and review the package Todo. Mend what you find, and say what is left.
