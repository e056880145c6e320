# Two agents take the same task, and a judge gets both answers under their titles.
name: arena
agent: claude
timeoutSeconds: 600
steps:
  - para:
      - title: Claude's trie
        prompt: &task |
          Write a Trie for Pharo with add:, includes: and wordsWithPrefix:, and its tests.
          Another agent shares this image and directory, so change neither: answer with the Tonel.
      - title: Gemini's trie
        agent: gemini
        prompt: *task
  - title: Judge
    prompt: Pick the better trie for correctness, clarity and tests, and say why.
