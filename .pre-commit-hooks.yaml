- id: fixes-tags
  name: Fixes tags
  description: Check the hashes and subjects of a message's Fixes tags. pip compiles bugborn once.
  entry: bugborn check --message-file
  language: python
  stages: [commit-msg]

- id: fixes-tags-system
  name: Fixes tags
  description: The same, with the bugborn that is on the PATH.
  entry: bugborn check --message-file
  language: system
  stages: [commit-msg]
