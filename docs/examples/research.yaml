# Three agents read at once, and a fourth draws the conclusion.
name: research
agent: claude
steps:
  - para:
      - title: Collections
        prompt: Find which collections in this image could back a cache, and what each costs.
      - title: Weak references
        prompt: Find how this image lets go of objects that nothing else holds.
      - title: Existing caches
        prompt: Find the caches that this image already has, and how they evict.
  - title: Synthesis
    prompt: From the findings below, recommend one design for a cache of rendered pages.
